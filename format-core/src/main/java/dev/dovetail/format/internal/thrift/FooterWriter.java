package dev.dovetail.format.internal.thrift;

import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.io.ByteRange;
import dev.dovetail.format.meta.Bounds;
import dev.dovetail.format.meta.Bounds.Exactness;
import dev.dovetail.format.meta.ChunkExtras;
import dev.dovetail.format.meta.ChunkLocation;
import dev.dovetail.format.meta.ChunkMetadata;
import dev.dovetail.format.meta.Encoding;
import dev.dovetail.format.meta.Footer;
import dev.dovetail.format.meta.GeospatialStatistics;
import dev.dovetail.format.meta.GeospatialStatistics.Extent;
import dev.dovetail.format.meta.RowGroup;
import dev.dovetail.format.meta.SizeStatistics;
import dev.dovetail.format.meta.Statistics;
import dev.dovetail.format.schema.Column;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.BoundingBox;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.PageEncodingStats;
import org.apache.parquet.format.SortingColumn;
import org.apache.parquet.format.TypeDefinedOrder;
import org.jspecify.annotations.Nullable;

/** Serializes a footer. Bounds are always in the type-defined order, which every reader knows. */
public final class FooterWriter {
  private FooterWriter() {}

  public static void write(Footer footer, ByteBuilder out) {
    List<Column> columns = footer.schema().columns();
    List<org.apache.parquet.format.RowGroup> groups = new ArrayList<>();
    boolean ordinalsFit = footer.rowGroups().size() <= Short.MAX_VALUE + 1;
    for (RowGroup group : footer.rowGroups()) {
      org.apache.parquet.format.RowGroup written = rowGroup(group, columns);
      groups.add(ordinalsFit ? written.setOrdinal((short) groups.size()) : written);
    }
    FileMetaData file =
        new FileMetaData(1, SchemaElements.write(footer.schema()), footer.rowCount(), groups)
            .setCreated_by(footer.createdBy())
            .setKey_value_metadata(keyValues(footer.keyValues()))
            .setColumn_orders(
                Collections.nCopies(
                    columns.size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));
    Compact.write(file, out);
  }

  /** Serializes one chunk's entry, which shows what it adds to a footer. */
  public static void write(ChunkMetadata chunk, Column column, ByteBuilder out) {
    Compact.write(chunk(chunk, column), out);
  }

  private static org.apache.parquet.format.RowGroup rowGroup(RowGroup group, List<Column> columns) {
    List<ColumnChunk> chunks = new ArrayList<>(columns.size());
    long uncompressed = 0;
    for (Column column : columns) {
      ChunkMetadata chunk = group.chunks().get(column.index());
      chunks.add(chunk(chunk, column));
      uncompressed += chunk.uncompressedSize();
    }
    org.apache.parquet.format.RowGroup written =
        new org.apache.parquet.format.RowGroup(chunks, uncompressed, group.rowCount())
            .setFile_offset(group.offset())
            .setTotal_compressed_size(group.storedSize());
    for (RowGroup.SortingColumn key : group.sortingColumns()) {
      written.addToSorting_columns(
          new SortingColumn(key.column(), key.descending(), key.nullsFirst()));
    }
    return written;
  }

  private static ColumnChunk chunk(ChunkMetadata chunk, Column column) {
    List<org.apache.parquet.format.Encoding> encodings = new ArrayList<>();
    for (Encoding encoding : chunk.encodings()) {
      encodings.add(Enums.ENCODING.write(encoding));
    }
    ChunkLocation location = chunk.location();
    ColumnMetaData meta =
        new ColumnMetaData(
            Enums.TYPE.write(column.type()),
            encodings,
            column.names(),
            Enums.CODEC.write(chunk.codec()),
            chunk.valueCount(),
            chunk.uncompressedSize(),
            chunk.storedSize(),
            location.dataPageOffset());
    if (location.pages().offset() < location.dataPageOffset()) {
      meta.setDictionary_page_offset(location.pages().offset());
    }
    for (ChunkMetadata.PageCount count : chunk.pageCounts()) {
      meta.addToEncoding_stats(
          new PageEncodingStats(
              Enums.PAGE_TYPE.write(count.type()),
              Enums.ENCODING.write(count.encoding()),
              count.count()));
    }
    meta.setStatistics(statistics(chunk.statistics(), column));
    addExtras(chunk.extras(), meta);
    ColumnChunk written = new ColumnChunk(0).setMeta_data(meta);
    ByteRange range = location.bloomFilter();
    if (range != null) {
      meta.setBloom_filter_offset(range.offset()).setBloom_filter_length((int) range.length());
    }
    range = location.columnIndex();
    if (range != null) {
      written.setColumn_index_offset(range.offset()).setColumn_index_length((int) range.length());
    }
    range = location.offsetIndex();
    if (range != null) {
      written.setOffset_index_offset(range.offset()).setOffset_index_length((int) range.length());
    }
    return written;
  }

  private static org.apache.parquet.format.@Nullable Statistics statistics(
      Statistics statistics, Column column) {
    Bounds bounds = statistics.publishedBounds();
    if (bounds == null && statistics.nullCount() < 0) {
      return null;
    }
    org.apache.parquet.format.Statistics written = new org.apache.parquet.format.Statistics();
    if (statistics.nullCount() >= 0) {
      written.setNull_count(statistics.nullCount());
    }
    if (column.order().isFloating() && statistics.nanCount() >= 0) {
      written.setNan_count(statistics.nanCount());
    }
    if (bounds != null) {
      written.setMin_value(bounds.min()).setMax_value(bounds.max());
      if (column.signedOrderIsRight()) {
        written.setMin(bounds.min()).setMax(bounds.max());
      }
      if (bounds.minExactness() != Exactness.UNSTATED) {
        written.setIs_min_value_exact(bounds.minExactness() == Exactness.EXACT);
      }
      if (bounds.maxExactness() != Exactness.UNSTATED) {
        written.setIs_max_value_exact(bounds.maxExactness() == Exactness.EXACT);
      }
    }
    return written;
  }

  private static void addExtras(ChunkExtras extras, ColumnMetaData meta) {
    meta.setKey_value_metadata(keyValues(extras.keyValues()));
    SizeStatistics sizes = extras.sizes();
    if (sizes != null) {
      meta.setSize_statistics(
          new org.apache.parquet.format.SizeStatistics()
              .setRepetition_level_histogram(orAbsent(sizes.repetitionHistogram()))
              .setDefinition_level_histogram(orAbsent(sizes.definitionHistogram())));
      if (sizes.unencodedBytes() >= 0) {
        meta.size_statistics.setUnencoded_byte_array_data_bytes(sizes.unencodedBytes());
      }
    }
    GeospatialStatistics geo = extras.geospatial();
    if (geo != null) {
      GeospatialStatistics.Box box = geo.box();
      meta.setGeospatial_statistics(
          new org.apache.parquet.format.GeospatialStatistics()
              .setBbox(box == null ? null : box(box))
              .setGeospatial_types(geo.types()));
    }
  }

  private static BoundingBox box(GeospatialStatistics.Box box) {
    BoundingBox written =
        new BoundingBox(box.x().min(), box.x().max(), box.y().min(), box.y().max());
    Extent z = box.z();
    if (z != null) {
      written.setZmin(z.min()).setZmax(z.max());
    }
    Extent m = box.m();
    if (m != null) {
      written.setMmin(m.min()).setMmax(m.max());
    }
    return written;
  }

  private static @Nullable List<KeyValue> keyValues(Map<String, @Nullable String> map) {
    List<KeyValue> pairs = new ArrayList<>();
    for (Map.Entry<String, @Nullable String> entry : map.entrySet()) {
      pairs.add(new KeyValue(entry.getKey()).setValue(entry.getValue()));
    }
    return orAbsent(pairs);
  }

  private static <T> @Nullable List<T> orAbsent(List<T> list) {
    return list.isEmpty() ? null : list;
  }
}
