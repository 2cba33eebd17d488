package dev.dovetail.iceberg.internal;

import dev.dovetail.format.schema.Column;
import dev.dovetail.format.schema.Field;
import dev.dovetail.format.schema.LogicalType;
import dev.dovetail.format.schema.LogicalType.Simple;
import dev.dovetail.format.schema.Repetition;
import dev.dovetail.format.schema.Schema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** Where a file stores the table's columns. Field ids decide; names and order do not count. */
sealed interface ColumnMatch {
  /** The file's column for each of the table's, in the table's order. */
  record Found(List<Column> columns) implements ColumnMatch {}

  record Mismatch(String reason) implements ColumnMatch {}

  static ColumnMatch of(List<TableColumn> table, Schema file) {
    Map<Integer, Column> byId = new HashMap<>();
    for (Column column : file.columns()) {
      Integer id = column.leaf().id();
      if (id == null) {
        return new Mismatch("its column " + column + " has no field id");
      }
      if (byId.put(id, column) != null) {
        return new Mismatch("two of its columns have the field id " + id);
      }
    }
    List<Column> found = new ArrayList<>();
    for (TableColumn wanted : table) {
      Column stored = byId.remove(wanted.id());
      if (stored == null) {
        return new Mismatch("it has an older schema, without the column " + wanted.name());
      }
      if (!hasSameNesting(stored, wanted.parquet()) || !hasSameValues(stored, wanted.parquet())) {
        return new Mismatch(
            "it has an older or foreign schema, in which the column "
                + wanted.name()
                + " has another type or nullability");
      }
      found.add(stored);
    }
    if (!byId.isEmpty()) {
      return new Mismatch(
          "it has an older schema, with the dropped column " + byId.values().iterator().next());
    }
    return new Found(found);
  }

  private static boolean hasSameNesting(Column stored, Column wanted) {
    return stored.path().size() == wanted.path().size()
        && IntStream.range(0, wanted.path().size())
            .allMatch(depth -> fits(stored.path().get(depth), wanted.path().get(depth)));
  }

  private static boolean fits(Field stored, Field wanted) {
    // The repeated group inside a list or map is no field of the table, and writers differ on it.
    if (stored.repetition() == Repetition.REPEATED || wanted.repetition() == Repetition.REPEATED) {
      return stored.repetition() == wanted.repetition();
    }
    // Spark writes an optional field as required whenever the query cannot give it a null.
    return (stored.repetition() == Repetition.REQUIRED
            || wanted.repetition() == Repetition.OPTIONAL)
        && Objects.equals(stored.id(), wanted.id())
        && (wanted instanceof Field.Leaf || wanted.logicalType().equals(stored.logicalType()));
  }

  private static boolean hasSameValues(Column stored, Column wanted) {
    // Writers may pick any physical type for a decimal, and the engine converts between them.
    return meaning(stored).equals(meaning(wanted))
        && (stored.hasSameValuesAs(wanted) || meaning(wanted) instanceof LogicalType.Decimal);
  }

  /** A column's annotation, without the differences that Iceberg's readers ignore. */
  private static LogicalType meaning(Column column) {
    LogicalType logical = column.leaf().logicalType();
    if (logical instanceof LogicalType.Timestamp timestamp) {
      return new LogicalType.Timestamp(timestamp.unit(), false);
    }
    if (logical instanceof LogicalType.Time time) {
      return new LogicalType.Time(time.unit(), false);
    }
    boolean smallInteger = logical instanceof LogicalType.Int integer && integer.signed();
    boolean bytes =
        logical == Simple.STRING
            || logical == Simple.ENUM
            || logical == Simple.JSON
            || logical == Simple.UUID;
    return smallInteger || bytes ? Simple.NONE : logical;
  }
}
