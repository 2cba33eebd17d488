package dev.dovetail.format.internal.thrift;

import dev.dovetail.format.InvalidParquetException;
import dev.dovetail.format.UnsupportedParquetException;
import dev.dovetail.format.io.ByteRange;
import dev.dovetail.format.io.Bytes;
import dev.dovetail.format.meta.Bounds;
import dev.dovetail.format.meta.Bounds.Exactness;
import dev.dovetail.format.meta.ChunkExtras;
import dev.dovetail.format.meta.ChunkLocation;
import dev.dovetail.format.meta.ChunkMetadata;
import dev.dovetail.format.meta.Encoding;
import dev.dovetail.format.meta.Footer;
import dev.dovetail.format.meta.Footer.ColumnOrder;
import dev.dovetail.format.meta.GeospatialStatistics;
import dev.dovetail.format.meta.GeospatialStatistics.Extent;
import dev.dovetail.format.meta.RowGroup;
import dev.dovetail.format.meta.SizeStatistics;
import dev.dovetail.format.meta.Statistics;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.schema.Schema;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.parquet.format.BoundingBox;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.PageEncodingStats;
import org.jspecify.annotations.Nullable;

/** Parses a footer, and checks that its parts fit each other and lie inside the file. */
public final class FooterReader {
  private static final int FIRST_PAGE_OFFSET = 4;

  /** The file between its leading magic and its footer. */
  private final ByteRange body;

  private FooterReader(long footerOffset) {
    body = new ByteRange(FIRST_PAGE_OFFSET, footerOffset - FIRST_PAGE_OFFSET);
  }

  public static Footer read(Bytes bytes, long footerOffset) throws IOException {
    FileMetaData file = new FileMetaData();
    Compact.read(file, bytes, "the footer");
    if (file.isSetEncryption_algorithm()) {
      throw encrypted();
    }
    Schema schema = SchemaElements.read(file.schema);
    FooterReader reader = new FooterReader(footerOffset);
    List<RowGroup> groups = new ArrayList<>(file.row_groups.size());
    for (org.apache.parquet.format.RowGroup group : file.row_groups) {
      groups.add(reader.rowGroup(group, schema.columns()));
    }
    return new Footer(
        schema,
        groups,
        keyValues(file.key_value_metadata),
        file.created_by,
        columnOrders(file, schema.columns().size()));
  }

  public static UnsupportedParquetException encrypted() {
    return new UnsupportedParquetException("it is encrypted, and encrypted pages cannot be moved");
  }

  private static List<ColumnOrder> columnOrders(FileMetaData file, int columns) {
    if (file.getColumn_ordersSize() != columns || columns == 0) {
      return Collections.nCopies(
          columns, file.getColumn_ordersSize() == 0 ? ColumnOrder.UNSTATED : ColumnOrder.UNKNOWN);
    }
    List<ColumnOrder> orders = new ArrayList<>(columns);
    for (org.apache.parquet.format.ColumnOrder order : file.column_orders) {
      orders.add(
          order.isSetTYPE_ORDER()
              ? ColumnOrder.TYPE_DEFINED
              : order.isSetIEEE_754_TOTAL_ORDER()
                  ? ColumnOrder.IEEE_754_TOTAL
                  : ColumnOrder.UNKNOWN);
    }
    return orders;
  }

  private RowGroup rowGroup(org.apache.parquet.format.RowGroup group, List<Column> columns)
      throws IOException {
    if (group.columns.size() != columns.size() || group.num_rows < 0) {
      throw new InvalidParquetException(
          "a row group has "
              + group.num_rows
              + " rows and "
              + group.columns.size()
              + " chunks for "
              + columns.size()
              + " columns");
    }
    List<ChunkMetadata> chunks = new ArrayList<>(columns.size());
    for (Column column : columns) {
      chunks.add(chunk(group.columns.get(column.index()), column, group.num_rows));
    }
    List<RowGroup.SortingColumn> sorting = new ArrayList<>();
    for (org.apache.parquet.format.SortingColumn key : orEmpty(group.sorting_columns)) {
      sorting.add(new RowGroup.SortingColumn(key.column_idx, key.descending, key.nulls_first));
    }
    return new RowGroup(group.num_rows, chunks, sorting);
  }

  private ChunkMetadata chunk(ColumnChunk chunk, Column column, long rows) throws IOException {
    if (chunk.isSetCrypto_metadata() || chunk.isSetEncrypted_column_metadata()) {
      throw encrypted();
    }
    if (chunk.isSetFile_path() && !chunk.file_path.isEmpty()) {
      throw new UnsupportedParquetException("its data lies in another file, " + chunk.file_path);
    }
    ColumnMetaData meta = chunk.meta_data;
    if (meta == null || Enums.TYPE.read(meta.type) != column.type()) {
      throw invalid(column, "the footer gives it another type than the schema does");
    }
    if (column.isRepeated()
        ? meta.num_values < rows || (rows == 0 && meta.num_values > 0)
        : meta.num_values != rows) {
      throw invalid(
          column, "it has " + meta.num_values + " values in a row group of " + rows + " rows");
    }
    Set<Encoding> encodings = EnumSet.noneOf(Encoding.class);
    for (org.apache.parquet.format.Encoding encoding : meta.encodings) {
      if (encoding == null) {
        throw new UnsupportedParquetException(
            "the column '" + column + "' has an unknown encoding");
      }
      encodings.add(Enums.ENCODING.read(encoding));
    }
    List<ChunkMetadata.PageCount> pageCounts = new ArrayList<>(meta.getEncoding_statsSize());
    for (PageEncodingStats count : orEmpty(meta.encoding_stats)) {
      pageCounts.add(
          new ChunkMetadata.PageCount(
              Enums.PAGE_TYPE.read(count.page_type),
              Enums.ENCODING.read(count.encoding),
              count.count));
    }
    org.apache.parquet.format.Statistics statistics = meta.statistics;
    boolean deprecated =
        statistics != null
            && !(statistics.isSetMin_value() && statistics.isSetMax_value())
            && statistics.isSetMin()
            && statistics.isSetMax();
    return new ChunkMetadata(
        Enums.CODEC.read(meta.codec),
        meta.num_values,
        meta.total_uncompressed_size,
        encodings,
        pageCounts,
        statistics == null ? Statistics.UNKNOWN : statistics(statistics, deprecated),
        deprecated,
        extras(meta),
        location(chunk, column, rows));
  }

  private ChunkLocation location(ColumnChunk chunk, Column column, long rows)
      throws InvalidParquetException {
    ColumnMetaData meta = chunk.meta_data;
    // Writers leave this offset out, or at 0, whether or not there is a dictionary page.
    long dictionary = meta.dictionary_page_offset;
    boolean startsAtDictionary =
        dictionary >= FIRST_PAGE_OFFSET
            && (dictionary < meta.data_page_offset || meta.data_page_offset == 0);
    long start = startsAtDictionary ? dictionary : meta.data_page_offset;
    if (rows > 0 && !body.contains(start, meta.total_compressed_size)) {
      throw invalid(column, "its pages lie outside the file, which may be cut off");
    }
    return new ChunkLocation(
        new ByteRange(start, rows == 0 ? 0 : meta.total_compressed_size),
        meta.data_page_offset,
        chunk.column_index_length == 0
            ? null
            : inBody(chunk.column_index_offset, chunk.column_index_length),
        chunk.offset_index_length == 0
            ? null
            : inBody(chunk.offset_index_offset, chunk.offset_index_length),
        inBody(meta.bloom_filter_offset, meta.bloom_filter_length));
  }

  private @Nullable ByteRange inBody(long offset, int length) {
    return body.contains(offset, length) ? new ByteRange(offset, length) : null;
  }

  private static Statistics statistics(
      org.apache.parquet.format.Statistics stored, boolean deprecated) {
    Bounds bounds = null;
    if (deprecated) {
      bounds =
          new Bounds(bytes(stored.min), bytes(stored.max), Exactness.UNSTATED, Exactness.UNSTATED);
    } else if (stored.isSetMin_value() && stored.isSetMax_value()) {
      bounds =
          new Bounds(
              bytes(stored.min_value),
              bytes(stored.max_value),
              exactness(stored.isSetIs_min_value_exact(), stored.is_min_value_exact),
              exactness(stored.isSetIs_max_value_exact(), stored.is_max_value_exact));
    }
    return new Statistics(
        bounds != null,
        bounds,
        stored.isSetNull_count() ? stored.null_count : Statistics.UNKNOWN_COUNT,
        stored.isSetNan_count() ? stored.nan_count : Statistics.UNKNOWN_COUNT);
  }

  private static Exactness exactness(boolean stated, boolean exact) {
    return !stated ? Exactness.UNSTATED : exact ? Exactness.EXACT : Exactness.INEXACT;
  }

  private static ChunkExtras extras(ColumnMetaData meta) {
    org.apache.parquet.format.SizeStatistics sizes = meta.size_statistics;
    org.apache.parquet.format.GeospatialStatistics geo = meta.geospatial_statistics;
    return new ChunkExtras(
        sizes == null
            ? null
            : new SizeStatistics(
                sizes.isSetUnencoded_byte_array_data_bytes()
                    ? sizes.unencoded_byte_array_data_bytes
                    : Statistics.UNKNOWN_COUNT,
                orEmpty(sizes.repetition_level_histogram),
                orEmpty(sizes.definition_level_histogram)),
        geo == null
            ? null
            : new GeospatialStatistics(
                geo.bbox == null ? null : box(geo.bbox), orEmpty(geo.geospatial_types)),
        keyValues(meta.key_value_metadata));
  }

  private static GeospatialStatistics.Box box(BoundingBox box) {
    return new GeospatialStatistics.Box(
        new Extent(box.xmin, box.xmax),
        new Extent(box.ymin, box.ymax),
        box.isSetZmin() && box.isSetZmax() ? new Extent(box.zmin, box.zmax) : null,
        box.isSetMmin() && box.isSetMmax() ? new Extent(box.mmin, box.mmax) : null);
  }

  private static Map<String, @Nullable String> keyValues(@Nullable List<KeyValue> pairs) {
    if (pairs == null) {
      return Collections.emptyMap();
    }
    Map<String, @Nullable String> map = new LinkedHashMap<>();
    for (KeyValue pair : pairs) {
      map.put(pair.key, pair.value);
    }
    return Collections.unmodifiableMap(map);
  }

  /** A copy, so that a bound does not keep the whole file in memory. */
  static byte[] bytes(ByteBuffer buffer) {
    int start = buffer.arrayOffset() + buffer.position();
    return Arrays.copyOfRange(buffer.array(), start, start + buffer.remaining());
  }

  private static <T> List<T> orEmpty(@Nullable List<T> list) {
    return list == null ? List.of() : list;
  }

  private static InvalidParquetException invalid(Column column, String fault) {
    return new InvalidParquetException("column '" + column + "': " + fault);
  }
}
