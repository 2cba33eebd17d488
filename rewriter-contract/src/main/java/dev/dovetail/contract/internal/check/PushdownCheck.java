package dev.dovetail.contract.internal.check;

import dev.dovetail.contract.internal.data.Cell;
import dev.dovetail.contract.internal.data.Dice;
import dev.dovetail.contract.internal.data.PlainValues;
import dev.dovetail.contract.internal.data.Table;
import dev.dovetail.contract.internal.io.ParquetJavaReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.filter2.predicate.FilterApi;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.filter2.predicate.Operators;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** Checks that parquet-java's pruning keeps every matching row, with all columns still aligned. */
public final class PushdownCheck {
  private static final int PROBES = 6;

  private record Probe(FilterPredicate predicate, Predicate<@Nullable Binary> matches) {}

  private enum Operator {
    EQUAL,
    NOT_EQUAL,
    AT_MOST,
    ABOVE
  }

  private PushdownCheck() {}

  public static List<String> faults(Path file, Dice dice) throws IOException {
    Faults faults = new Faults(String.valueOf(file.getFileName()), new LinkedHashSet<>());
    Table whole = ParquetJavaReader.read(List.of(file));
    List<ColumnDescriptor> columns = whole.schema().getColumns();
    List<Integer> flat =
        IntStream.range(0, columns.size())
            .filter(i -> columns.get(i).getMaxRepetitionLevel() == 0)
            .boxed()
            .toList();
    List<List<List<Cell>>> rows = IntStream.range(0, columns.size()).mapToObj(whole::rows).toList();
    for (int i = 0; i < PROBES && !flat.isEmpty() && whole.rowCount() > 0; i++) {
      int column = dice.from(flat);
      List<Cell> cells = whole.columns().get(column);
      Probe probe = probe(columns.get(column), dice.from(cells).value(), dice);
      Faults here = faults.in("filter " + probe.predicate);
      BitSet kept = new BitSet();
      for (ParquetJavaReader.Survivors group : ParquetJavaReader.read(file, probe.predicate)) {
        group.positions().forEach(row -> kept.set(row.intValue()));
        checkAlignment(group, rows, here);
      }
      here.requireEqual(
          IntStream.range(0, cells.size())
              .filter(row -> !kept.get(row) && probe.matches.test(cells.get(row).value()))
              .count(),
          0,
          "the number of rows lost");
    }
    return List.copyOf(faults.found());
  }

  private static void checkAlignment(
      ParquetJavaReader.Survivors group, List<List<List<Cell>>> rows, Faults faults) {
    List<Long> positions = group.positions();
    // parquet-java misreads a last row that stands alone, in sound files too (GH-3747).
    int last = positions.size() - 1;
    int count = last > 0 && positions.get(last) - positions.get(last - 1) == 1 ? last + 1 : last;
    for (int column = 0; column < rows.size(); column++) {
      List<List<Cell>> found = group.rows().rows(column);
      Faults here = faults.in(group.rows().schema().getColumns().get(column).toString());
      int i = 0;
      while (i < count
          && here.requireEqual(
              found.get(i),
              rows.get(column).get(positions.get(i).intValue()),
              "a row after skipped pages")) {
        i++;
      }
    }
  }

  private static Probe probe(ColumnDescriptor column, @Nullable Binary value, Dice dice) {
    PrimitiveType type = column.getPrimitiveType();
    String name = String.join(".", column.getPath());
    Operator operator =
        value == null
                || !PlainValues.isOrdered(type)
                || type.getPrimitiveTypeName() == PrimitiveTypeName.BOOLEAN
            ? dice.oneOf(Operator.EQUAL, Operator.EQUAL, Operator.NOT_EQUAL)
            : dice.oneOf(
                Operator.EQUAL,
                Operator.EQUAL,
                Operator.NOT_EQUAL,
                Operator.AT_MOST,
                Operator.ABOVE);
    FilterPredicate predicate =
        switch (type.getPrimitiveTypeName()) {
          case BOOLEAN ->
              equality(
                  operator,
                  FilterApi.booleanColumn(name),
                  value == null ? null : value.getBytes()[0] != 0);
          case INT32 ->
              comparison(
                  operator,
                  FilterApi.intColumn(name),
                  value == null ? null : PlainValues.asInt(value));
          case INT64 ->
              comparison(
                  operator,
                  FilterApi.longColumn(name),
                  value == null ? null : PlainValues.asLong(value));
          case FLOAT ->
              comparison(
                  operator,
                  FilterApi.floatColumn(name),
                  value == null ? null : PlainValues.asFloat(value));
          case DOUBLE ->
              comparison(
                  operator,
                  FilterApi.doubleColumn(name),
                  value == null ? null : PlainValues.asDouble(value));
          default -> comparison(operator, FilterApi.binaryColumn(name), value);
        };
    Comparator<Binary> order = Comparator.nullsFirst(PlainValues.order(type));
    return new Probe(
        predicate,
        found ->
            switch (operator) {
              case EQUAL -> Objects.equals(found, value);
              case NOT_EQUAL -> order.compare(found, value) != 0;
              case AT_MOST -> found != null && order.compare(found, value) <= 0;
              case ABOVE -> found != null && order.compare(found, value) > 0;
            });
  }

  private static <T extends Comparable<T>, C extends Operators.Column<T> & Operators.SupportsLtGt>
      FilterPredicate comparison(Operator operator, C column, @Nullable T value) {
    return switch (operator) {
      case AT_MOST -> FilterApi.ltEq(column, value);
      case ABOVE -> FilterApi.gt(column, value);
      default -> equality(operator, column, value);
    };
  }

  private static <
          T extends Comparable<T>, C extends Operators.Column<T> & Operators.SupportsEqNotEq>
      FilterPredicate equality(Operator operator, C column, @Nullable T value) {
    return operator == Operator.EQUAL
        ? FilterApi.eq(column, value)
        : FilterApi.notEq(column, value);
  }
}
