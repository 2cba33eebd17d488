package dev.dovetail.contract.internal.data;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;

/**
 * Makes the rows of one schema's files. Each file has its own share of nulls and its own pattern of
 * values in each column, and the files have values in common, so that their dictionaries overlap.
 */
public final class RandomRows {
  private enum Pattern {
    CONSTANT,
    FEW,
    RUNS,
    DISTINCT,
    FEW_THEN_DISTINCT,
    ASCENDING,
    DESCENDING
  }

  private static final Binary UNFILLED = Binary.EMPTY;

  private final Dice dice;
  private final MessageType schema;
  private final List<RandomValue> sources = new ArrayList<>();
  private final List<List<Binary>> pools = new ArrayList<>();
  private final IdentityHashMap<Type, IntPredicate> absences = new IdentityHashMap<>();

  public RandomRows(Dice dice, MessageType schema) {
    this.dice = dice;
    this.schema = schema;
    for (ColumnDescriptor column : schema.getColumns()) {
      RandomValue source = new RandomValue(dice, column.getPrimitiveType());
      sources.add(source);
      pools.add(Stream.generate(source::next).limit(dice.oneOf(2, 9, 40, 300)).toList());
    }
  }

  public Table next(int rows) {
    Table table = Table.empty(schema);
    absences.clear();
    for (int row = 0; row < rows; row++) {
      addPresent(schema, new Place(table.columns(), row, 0, 0, 0));
    }
    for (int column = 0; column < sources.size(); column++) {
      List<Cell> cells = table.columns().get(column);
      Iterator<Binary> values = values(column, cells.size()).iterator();
      cells.replaceAll(
          cell ->
              cell.value() == null
                  ? cell
                  : new Cell(cell.repetition(), cell.definition(), values.next()));
    }
    return table;
  }

  /** The leaves under a field, the levels that its parent reached, and its repeated ancestors. */
  private record Place(
      List<List<Cell>> leaves, int row, int repetition, int definition, int depth) {}

  private void add(Type field, Place at) {
    if (field.isRepetition(Type.Repetition.REQUIRED)) {
      addPresent(field, at);
    } else if (absences.computeIfAbsent(field, unused -> newAbsence()).test(at.row)) {
      at.leaves.forEach(leaf -> leaf.add(new Cell(at.repetition, at.definition, null)));
    } else if (field.isRepetition(Type.Repetition.OPTIONAL)) {
      addPresent(field, new Place(at.leaves, at.row, at.repetition, at.definition + 1, at.depth));
    } else {
      int count = at.depth == 0 && dice.oneIn(100) ? 70 : 1 + dice.below(3);
      for (int i = 0; i < count; i++) {
        addPresent(
            field,
            new Place(
                at.leaves,
                at.row,
                i == 0 ? at.repetition : at.depth + 1,
                at.definition + 1,
                at.depth + 1));
      }
    }
  }

  private void addPresent(Type field, Place at) {
    if (field.isPrimitive()) {
      at.leaves.get(0).add(new Cell(at.repetition, at.definition, UNFILLED));
      return;
    }
    int first = 0;
    for (Type child : field.asGroupType().getFields()) {
      int end = first + leafCount(child);
      add(
          child,
          new Place(at.leaves.subList(first, end), at.row, at.repetition, at.definition, at.depth));
      first = end;
    }
  }

  private static int leafCount(Type field) {
    return field.isPrimitive()
        ? 1
        : field.asGroupType().getFields().stream().mapToInt(RandomRows::leafCount).sum();
  }

  private IntPredicate newAbsence() {
    return switch (dice.below(10)) {
      case 0 -> row -> true;
      case 1, 2 -> row -> row / 90 % 2 == 0;
      case 3, 4 -> row -> dice.oneIn(2);
      case 5, 6 -> row -> dice.oneIn(20);
      default -> row -> false;
    };
  }

  private List<Binary> values(int column, int count) {
    PrimitiveType type = schema.getColumns().get(column).getPrimitiveType();
    if (type.getName().equals("key")) {
      // The keys of one map must differ.
      boolean text = type.getPrimitiveTypeName() == PrimitiveTypeName.BINARY;
      return IntStream.range(0, count)
          .mapToObj(i -> text ? PlainValues.encode("k" + i % 97) : PlainValues.encode(i % 97))
          .toList();
    }
    List<Binary> pool = pools.get(column);
    RandomValue source = sources.get(column);
    Pattern pattern = dice.oneOf(Pattern.values());
    List<Binary> values = new ArrayList<>();
    Binary last = dice.from(pool);
    for (int i = 0; i < count; i++) {
      last =
          switch (pattern) {
            case CONSTANT -> last;
            case FEW -> dice.from(pool);
            case RUNS -> dice.oneIn(15) ? dice.from(pool) : last;
            case FEW_THEN_DISTINCT -> i < count / 2 ? pool.get(dice.below(2)) : source.next();
            case DISTINCT, ASCENDING, DESCENDING -> source.next();
          };
      values.add(last);
    }
    if (pattern == Pattern.ASCENDING || pattern == Pattern.DESCENDING) {
      Comparator<Binary> order = PlainValues.order(type);
      values.sort(pattern == Pattern.ASCENDING ? order : order.reversed());
    }
    return values;
  }
}
