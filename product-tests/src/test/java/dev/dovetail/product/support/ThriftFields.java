package dev.dovetail.product.support;

import dev.dovetail.contract.internal.data.Dice;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import shaded.parquet.org.apache.thrift.TBase;

/** Changes one number, enum, flag or list somewhere inside a Thrift structure. */
final class ThriftFields {
  private final Dice dice;
  private final List<Runnable> changes = new ArrayList<>();

  private ThriftFields(Dice dice) {
    this.dice = dice;
  }

  static void changeOne(TBase<?, ?> root, Dice dice) {
    ThriftFields fields = new ThriftFields(dice);
    fields.visit(root, replacement -> {});
    dice.from(fields.changes).run();
  }

  private void visit(Object value, Consumer<Object> replace) {
    if (value instanceof Long number) {
      changes.add(
          () ->
              replace.accept(
                  dice.oneOf(
                      0L,
                      -1L,
                      number - 1,
                      number + 1,
                      number * 2,
                      200_000_000L,
                      (long) Integer.MAX_VALUE,
                      1L << 32 | number,
                      Long.MAX_VALUE,
                      Long.MIN_VALUE)));
    } else if (value instanceof Integer number) {
      changes.add(
          () ->
              replace.accept(
                  dice.oneOf(
                      0,
                      -1,
                      number - 1,
                      number + 1,
                      number * 2,
                      200_000_000,
                      1_000_000_000,
                      Integer.MAX_VALUE,
                      Integer.MIN_VALUE)));
    } else if (value instanceof Boolean flag) {
      changes.add(() -> replace.accept(!flag));
    } else if (value instanceof Enum<?> constant) {
      changes.add(
          () ->
              replace.accept(dice.from(List.of(constant.getDeclaringClass().getEnumConstants()))));
    } else if (value instanceof List<?> list && !list.isEmpty()) {
      List<Object> copy = new ArrayList<>(list);
      replace.accept(copy);
      changes.add(() -> copy.remove(dice.below(copy.size())));
      IntStream.range(0, copy.size())
          .forEach(i -> visit(copy.get(i), element -> copy.set(i, element)));
    } else if (value instanceof TBase<?, ?>) {
      Arrays.stream(value.getClass().getFields())
          .filter(field -> !Modifier.isStatic(field.getModifiers()))
          .sorted(Comparator.comparing(Field::getName))
          .forEach(field -> visitField(value, field));
    }
  }

  private void visitField(Object owner, Field field) {
    try {
      visit(
          field.get(owner),
          replacement -> {
            try {
              field.set(owner, replacement);
            } catch (IllegalAccessException e) {
              throw new IllegalStateException(e);
            }
          });
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }
}
