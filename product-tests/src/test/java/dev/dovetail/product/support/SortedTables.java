package dev.dovetail.product.support;

import dev.dovetail.contract.internal.data.Cell;
import dev.dovetail.contract.internal.data.PlainValues;
import dev.dovetail.contract.internal.data.Table;
import dev.dovetail.format.order.KeyName;
import dev.dovetail.format.order.RowOrder;
import dev.dovetail.format.order.SortKey;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;

/** Sorts tables by parquet-java's comparators and the JDK's stable sort. */
public final class SortedTables {
  private SortedTables() {}

  /** The names of the columns that rows can be sorted by. */
  public static List<KeyName> orderable(MessageType schema) {
    return schema.getColumns().stream()
        .filter(column -> column.getMaxRepetitionLevel() == 0)
        .filter(
            column ->
                PlainValues.isOrdered(column.getPrimitiveType())
                    || isInt96(column.getPrimitiveType()))
        .<KeyName>map(column -> new KeyName.Named(List.of(column.getPath())))
        .toList();
  }

  public static Table sort(Table table, RowOrder order) {
    Comparator<Integer> rows = Comparator.comparingInt(unused -> 0);
    for (SortKey key : order.keys()) {
      ColumnDescriptor column =
          table
              .schema()
              .getColumnDescription(((KeyName.Named) key.column()).path().toArray(String[]::new));
      List<Cell> cells = table.columns().get(table.schema().getColumns().indexOf(column));
      Comparator<Binary> values = order(column.getPrimitiveType());
      values = key.descending() ? values.reversed() : values;
      Comparator<Binary> all =
          key.nullsFirst() ? Comparator.nullsFirst(values) : Comparator.nullsLast(values);
      rows = rows.thenComparing((a, b) -> all.compare(cells.get(a).value(), cells.get(b).value()));
    }
    List<Integer> positions = IntStream.range(0, table.rowCount()).boxed().sorted(rows).toList();
    Table sorted = Table.empty(table.schema());
    for (int column = 0; column < table.columns().size(); column++) {
      List<List<Cell>> cells = table.rows(column);
      for (int position : positions) {
        sorted.columns().get(column).addAll(cells.get(position));
      }
    }
    return sorted;
  }

  private static boolean isInt96(PrimitiveType type) {
    return type.getPrimitiveTypeName() == PrimitiveType.PrimitiveTypeName.INT96;
  }

  private static Comparator<Binary> order(PrimitiveType type) {
    if (isInt96(type)) {
      return Comparator.comparing(SortedTables::nanos);
    }
    Comparator<Binary> numbers = PlainValues.order(type);
    return (a, b) ->
        PlainValues.isNaN(type, a) || PlainValues.isNaN(type, b)
            ? Boolean.compare(PlainValues.isNaN(type, a), PlainValues.isNaN(type, b))
            : numbers.compare(a, b);
  }

  private static BigInteger nanos(Binary timestamp) {
    ByteBuffer bytes = timestamp.toByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
    return BigInteger.valueOf(bytes.getLong())
        .add(BigInteger.valueOf(bytes.getInt()).multiply(BigInteger.valueOf(86_400_000_000_000L)));
  }

  /** How often each row occurs. */
  public static Map<List<List<Cell>>, Long> bag(Table table) {
    List<List<List<Cell>>> columns =
        IntStream.range(0, table.columns().size()).mapToObj(table::rows).toList();
    return IntStream.range(0, table.rowCount())
        .mapToObj(row -> columns.stream().map(column -> column.get(row)).toList())
        .collect(Collectors.groupingBy(row -> row, Collectors.counting()));
  }
}
