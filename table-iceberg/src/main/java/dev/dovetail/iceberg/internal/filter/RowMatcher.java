package dev.dovetail.iceberg.internal.filter;

import dev.dovetail.engine.ColumnScan;
import dev.dovetail.engine.ColumnSource;
import dev.dovetail.format.decode.FlatColumn;
import dev.dovetail.format.io.LittleEndian;
import dev.dovetail.format.read.ParquetFile;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.values.Values;
import dev.dovetail.iceberg.internal.schema.BoundBytes;
import dev.dovetail.iceberg.internal.schema.ColumnResolver;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.And;
import org.apache.iceberg.expressions.BoundPredicate;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.NamedReference;
import org.apache.iceberg.expressions.Or;
import org.apache.iceberg.expressions.UnboundPredicate;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * Finds the rows of a file that match a filter, from their values and never from statistics. As in
 * SQL, and unlike in Iceberg's own evaluator, a null matches {@code IS NULL} and nothing else.
 */
public final class RowMatcher {
  /** A stretch of rows, with the columns that the filter compares. */
  private record Stretch(
      int first, int count, List<FlatColumn> columns, Map<Integer, BitSet> present) {}

  @FunctionalInterface
  private interface Test {
    BitSet matches(Stretch rows);
  }

  private final Schema schema;
  private final ColumnResolver resolver;
  private final List<Column> compared = new ArrayList<>();
  private final Set<Integer> nestedFields = new HashSet<>();
  private final Test root;

  public RowMatcher(Schema schema, ColumnResolver resolver, Expression filter) {
    this.schema = schema;
    this.resolver = resolver;
    this.root = compile(Expressions.rewriteNot(filter));
  }

  /** Positions in the file, deleted rows included. Many threads may call this at once. */
  public BitSet rows(ParquetFile file, List<ColumnSource> sources) throws IOException {
    int count = Math.toIntExact(file.footer().rowCount());
    Map<Integer, BitSet> present = new HashMap<>();
    for (int id : nestedFields) {
      Optional<FieldPresence> field = FieldPresence.of(id, file, resolver.columns(), sources);
      present.put(id, field.isEmpty() ? new BitSet() : field.get().among(all(count)));
    }
    if (compared.isEmpty()) {
      return root.matches(new Stretch(0, count, List.of(), present));
    }
    BitSet matches = new BitSet(count);
    try (ColumnScan scan = new ColumnScan()) {
      scan.read(
          file,
          compared,
          compared.stream().map(column -> sources.get(column.index())).toList(),
          (firstRow, columns) -> {
            int first = (int) firstRow;
            BitSet found =
                root.matches(new Stretch(first, columns.get(0).rowCount(), columns, present));
            for (int from = found.nextSetBit(0), to; from >= 0; from = found.nextSetBit(to)) {
              to = found.nextClearBit(from);
              matches.set(first + from, first + to);
            }
          });
    }
    return matches;
  }

  public static BitSet all(int count) {
    BitSet rows = new BitSet(count);
    rows.set(0, count);
    return rows;
  }

  private Test compile(Expression filter) {
    if (filter instanceof And and) {
      return join(compile(and.left()), compile(and.right()), BitSet::and);
    }
    if (filter instanceof Or or) {
      return join(compile(or.left()), compile(or.right()), BitSet::or);
    }
    if (filter instanceof UnboundPredicate<?> predicate
        && predicate.term() instanceof NamedReference<?> column) {
      return compile(predicate, schema.findField(column.name()));
    }
    return switch (filter.op()) {
      case TRUE -> rows -> all(rows.count);
      case FALSE -> rows -> new BitSet();
      default ->
          throw new IllegalArgumentException(
              "rows can only be picked by comparing columns with constants, not by " + filter);
    };
  }

  private static Test join(Test left, Test right, BiConsumer<BitSet, BitSet> operator) {
    return rows -> {
      BitSet matches = left.matches(rows);
      operator.accept(matches, right.matches(rows));
      return matches;
    };
  }

  private Test compile(UnboundPredicate<?> predicate, Types.NestedField field) {
    if (schema.accessorForField(field.fieldId()) == null) {
      throw new IllegalArgumentException(
          "the filter's column " + predicate.ref().name() + " lies in a list or map");
    }
    if (predicate.op() == Expression.Operation.NOT_NULL) {
      return notNull(field);
    }
    if (predicate.op() == Expression.Operation.IS_NULL) {
      return join(rows -> all(rows.count), notNull(field), BitSet::andNot);
    }
    // Binding gives a constant for a literal outside the column's range, which a null still fails.
    Expression bound = predicate.bind(schema.asStruct(), true);
    if (bound instanceof BoundPredicate<?> test) {
      return byValue(field, valueTest(test));
    }
    return bound.op() == Expression.Operation.TRUE ? notNull(field) : rows -> new BitSet();
  }

  @SuppressWarnings("unchecked") // The values are of the type that the predicate is bound to.
  private static Predicate<Object> valueTest(BoundPredicate<?> bound) {
    if (bound.isLiteralPredicate()
        && bound.asLiteralPredicate().literal().value() instanceof UUID limit) {
      // Iceberg's Java code orders UUIDs as signed numbers, against its own specification.
      return value -> {
        int sign = value.toString().compareTo(limit.toString());
        return switch (bound.op()) {
          case LT -> sign < 0;
          case LT_EQ -> sign <= 0;
          case GT -> sign > 0;
          case GT_EQ -> sign >= 0;
          case EQ -> sign == 0;
          default -> sign != 0;
        };
      };
    }
    return ((BoundPredicate<Object>) bound)::test;
  }

  private Test notNull(Types.NestedField field) {
    if (field.type().isPrimitiveType() && field.type().typeId() != Type.TypeID.UNKNOWN) {
      return byEntry(field, (column, entry) -> true);
    }
    nestedFields.add(field.fieldId());
    return rows ->
        Objects.requireNonNull(rows.present.get(field.fieldId()))
            .get(rows.first, rows.first + rows.count);
  }

  private Test byValue(Types.NestedField field, Predicate<Object> test) {
    return byEntry(field, (column, entry) -> test.test(value(field.type(), column, entry)));
  }

  @FunctionalInterface
  private interface EntryTest {
    boolean holds(FlatColumn column, int entry);
  }

  private Test byEntry(Types.NestedField field, EntryTest test) {
    Column leaf = resolver.column(field.fieldId());
    if (!compared.contains(leaf)) {
      compared.add(leaf);
    }
    int position = compared.indexOf(leaf);
    return rows -> {
      FlatColumn column = rows.columns.get(position);
      // One place further on, which leaves the first for the entry of a null.
      long[] holds = new long[column.entries().size() + 1];
      for (int entry = 0; entry < column.entries().size(); entry++) {
        holds[entry - FlatColumn.NULL] = test.holds(column, entry) ? 1 : 0;
      }
      int[] entryOfRow = column.entryOfRow();
      long[] words = new long[(rows.count + 63) >> 6];
      for (int row = 0; row < rows.count; row++) {
        words[row >> 6] |= holds[entryOfRow[row] - FlatColumn.NULL] << row;
      }
      return BitSet.valueOf(words);
    };
  }

  private static Object value(Type type, FlatColumn column, int entry) {
    Values values = column.entries();
    int at = values.offset(entry);
    return switch (type.typeId()) {
      case INTEGER, DATE -> LittleEndian.getInt(values.array(), at);
      case LONG, TIME, TIMESTAMP, TIMESTAMP_NANO -> LittleEndian.getLong(values.array(), at);
      case STRING -> new String(values.array(), at, values.length(entry), StandardCharsets.UTF_8);
      default ->
          Conversions.fromByteBuffer(type, BoundBytes.of(column.column(), values.copyOf(entry)));
    };
  }
}
