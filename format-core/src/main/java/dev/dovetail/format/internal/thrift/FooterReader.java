package dev.dovetail.format.internal.thrift;

import static dev.dovetail.format.internal.thrift.Wire.BINARY;
import static dev.dovetail.format.internal.thrift.Wire.I64;
import static dev.dovetail.format.internal.thrift.Wire.LIST;
import static dev.dovetail.format.internal.thrift.Wire.STRUCT;

import dev.dovetail.format.InvalidParquetException;
import dev.dovetail.format.UnsupportedParquetException;
import dev.dovetail.format.io.Bytes;
import dev.dovetail.format.meta.ChunkMetadata;
import dev.dovetail.format.meta.Footer;
import dev.dovetail.format.meta.Footer.ColumnOrder;
import dev.dovetail.format.meta.RowGroup;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.schema.Schema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.SortingColumn;
import org.jspecify.annotations.Nullable;

/** Parses a footer, and checks that its parts fit each other and lie inside the file. */
public final class FooterReader {
  private record KnownSchema(byte[] bytes, Schema schema) {}

  /** Files that are read together mostly share one schema, which is then parsed once. */
  private static volatile @Nullable KnownSchema lastSchema;

  private FooterReader() {}

  public static Footer read(Bytes bytes, long footerOffset) throws IOException {
    WireReader in = new WireReader(bytes, "the footer");
    Schema schema = null;
    List<RowGroup> groups = null;
    Map<String, @Nullable String> keyValues = Collections.emptyMap();
    String createdBy = null;
    List<ColumnOrder> orders = List.of();
    for (int key = in.next(0); key != 0; key = in.next(key)) {
      switch (key) {
        case 2 << 4 | LIST -> schema = schema(in, schema);
        case 4 << 4 | LIST -> groups = rowGroups(in, in.require(schema).columns(), footerOffset);
        case 5 << 4 | LIST -> keyValues = keyValues(in);
        case 6 << 4 | BINARY -> createdBy = in.string();
        case 7 << 4 | LIST -> orders = columnOrders(in);
        case 8 << 4 | STRUCT -> throw encrypted();
        default -> in.skip();
      }
    }
    int columns = in.require(schema).columns().size();
    if (orders.size() != columns) {
      orders =
          Collections.nCopies(
              columns, orders.isEmpty() ? ColumnOrder.UNSTATED : ColumnOrder.UNKNOWN);
    }
    return new Footer(in.require(schema), in.require(groups), keyValues, createdBy, orders);
  }

  public static UnsupportedParquetException encrypted() {
    return new UnsupportedParquetException("it is encrypted, and encrypted pages cannot be moved");
  }

  private static Schema schema(WireReader in, @Nullable Schema earlier) throws IOException {
    if (earlier != null) {
      throw in.damaged();
    }
    Bytes rest = in.rest();
    KnownSchema known = lastSchema;
    int length = known == null ? 0 : Math.min(known.bytes.length, rest.length());
    if (known != null
        && Arrays.equals(
            known.bytes,
            0,
            known.bytes.length,
            rest.array(),
            rest.offset(),
            rest.offset() + length)) {
      in.take(length);
      return known.schema;
    }
    List<SchemaElement> elements = new ArrayList<>();
    for (int left = in.list(); left > 0; left--) {
      elements.add(in.struct(new SchemaElement()));
    }
    Schema schema = SchemaElements.read(elements);
    lastSchema = new KnownSchema(rest.slice(0, rest.length() - in.rest().length()).copy(), schema);
    return schema;
  }

  private static List<RowGroup> rowGroups(WireReader in, List<Column> columns, long footerOffset)
      throws IOException {
    List<RowGroup> groups = new ArrayList<>();
    for (int left = in.list(); left > 0; left--) {
      groups.add(rowGroup(in, columns, footerOffset));
    }
    return groups;
  }

  private static RowGroup rowGroup(WireReader in, List<Column> columns, long footerOffset)
      throws IOException {
    List<ChunkEntry> entries = new ArrayList<>(columns.size());
    List<RowGroup.SortingColumn> sorting = new ArrayList<>();
    long rows = -1;
    for (int key = in.next(0); key != 0; key = in.next(key)) {
      switch (key) {
        case 1 << 4 | LIST -> {
          for (int left = in.list(); left > 0 && entries.size() <= columns.size(); left--) {
            entries.add(new ChunkEntry(in));
          }
        }
        case 3 << 4 | I64 -> rows = in.i64();
        case 4 << 4 | LIST -> {
          for (int left = in.list(); left > 0; left--) {
            SortingColumn column = in.struct(new SortingColumn());
            sorting.add(
                new RowGroup.SortingColumn(
                    column.column_idx, column.descending, column.nulls_first));
          }
        }
        default -> in.skip();
      }
    }
    if (entries.size() != columns.size() || rows < 0) {
      throw new InvalidParquetException(
          "a row group has "
              + rows
              + " rows and "
              + entries.size()
              + " chunks for "
              + columns.size()
              + " columns");
    }
    List<ChunkMetadata> chunks = new ArrayList<>(columns.size());
    for (Column column : columns) {
      chunks.add(entries.get(column.index()).check(column, rows, footerOffset));
    }
    return new RowGroup(rows, chunks, sorting);
  }

  static Map<String, @Nullable String> keyValues(WireReader in) throws InvalidParquetException {
    Map<String, @Nullable String> map = new LinkedHashMap<>();
    for (int left = in.list(); left > 0; left--) {
      String name = null;
      String value = null;
      for (int key = in.next(0); key != 0; key = in.next(key)) {
        switch (key) {
          case 1 << 4 | BINARY -> name = in.string();
          case 2 << 4 | BINARY -> value = in.string();
          default -> in.skip();
        }
      }
      map.put(in.require(name), value);
    }
    return Collections.unmodifiableMap(map);
  }

  private static List<ColumnOrder> columnOrders(WireReader in) throws InvalidParquetException {
    List<ColumnOrder> orders = new ArrayList<>();
    for (int left = in.list(); left > 0; left--) {
      ColumnOrder order = ColumnOrder.UNKNOWN;
      for (int key = in.next(0); key != 0; key = in.next(key)) {
        order =
            key == (1 << 4 | STRUCT)
                ? ColumnOrder.TYPE_DEFINED
                : key == (2 << 4 | STRUCT) ? ColumnOrder.IEEE_754_TOTAL : ColumnOrder.UNKNOWN;
        in.skip();
      }
      orders.add(order);
    }
    return orders;
  }
}
