package dev.dovetail.format.internal.thrift;

import static dev.dovetail.format.internal.thrift.Wire.BINARY;
import static dev.dovetail.format.internal.thrift.Wire.I32;
import static dev.dovetail.format.internal.thrift.Wire.I64;
import static dev.dovetail.format.internal.thrift.Wire.STRUCT;

import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.io.ByteRange;
import dev.dovetail.format.meta.Bounds;
import dev.dovetail.format.meta.Bounds.Exactness;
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
import dev.dovetail.format.schema.Field;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.BoundingBox;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/** Serializes a footer. Bounds are always in the type-defined order, which every reader knows. */
public final class FooterWriter {
  private FooterWriter() {}

  public static void write(Footer footer, ByteBuilder out) {
    List<Column> columns = footer.schema().columns();
    WireWriter file = new WireWriter(out);
    file.i32(1, 1);
    List<SchemaElement> schema = SchemaElements.write(footer.schema());
    file.list(2, STRUCT, schema.size());
    schema.forEach(element -> Compact.write(element, out));
    file.i64(3, footer.rowCount());
    List<RowGroup> groups = footer.rowGroups();
    file.list(4, STRUCT, groups.size());
    for (int i = 0; i < groups.size(); i++) {
      WireWriter group = file.structElement();
      rowGroup(groups.get(i), columns, group);
      if (groups.size() <= Short.MAX_VALUE + 1) {
        group.i16(7, (short) i);
      }
      group.end();
    }
    keyValues(footer.keyValues(), 5, file);
    String createdBy = footer.createdBy();
    if (createdBy != null) {
      file.binary(6, LosslessText.encode(createdBy));
    }
    file.list(7, STRUCT, columns.size());
    for (int i = 0; i < columns.size(); i++) {
      WireWriter order = file.structElement();
      order.struct(1).end();
      order.end();
    }
    file.end();
  }

  /** Serializes one chunk's entry, which shows what it adds to a footer. */
  public static void write(ChunkMetadata chunk, Column column, ByteBuilder out) {
    chunk(chunk, column, new WireWriter(out));
  }

  private static void rowGroup(RowGroup group, List<Column> columns, WireWriter out) {
    long uncompressed = 0;
    out.list(1, STRUCT, columns.size());
    for (Column column : columns) {
      ChunkMetadata chunk = group.chunks().get(column.index());
      chunk(chunk, column, out.structElement());
      uncompressed += chunk.uncompressedSize();
    }
    out.i64(2, uncompressed);
    out.i64(3, group.rowCount());
    if (!group.sortingColumns().isEmpty()) {
      out.list(4, STRUCT, group.sortingColumns().size());
      for (RowGroup.SortingColumn key : group.sortingColumns()) {
        WireWriter sorting = out.structElement();
        sorting.i32(1, key.column());
        sorting.bool(2, key.descending());
        sorting.bool(3, key.nullsFirst());
        sorting.end();
      }
    }
    out.i64(5, group.offset());
    out.i64(6, group.storedSize());
  }

  private static void chunk(ChunkMetadata chunk, Column column, WireWriter out) {
    out.i64(2, 0);
    metadata(chunk, column, out.struct(3));
    range(chunk.location().offsetIndex(), 4, out);
    range(chunk.location().columnIndex(), 6, out);
    out.end();
  }

  private static void metadata(ChunkMetadata chunk, Column column, WireWriter out) {
    out.i32(1, Enums.TYPE.number(column.type()));
    out.list(2, I32, chunk.encodings().size());
    for (Encoding encoding : chunk.encodings()) {
      out.numberElement(Enums.ENCODING.number(encoding));
    }
    out.list(3, BINARY, column.path().size());
    for (Field field : column.path()) {
      out.binaryElement(LosslessText.encode(field.name()));
    }
    out.i32(4, Enums.CODEC.number(chunk.codec()));
    out.i64(5, chunk.valueCount());
    out.i64(6, chunk.uncompressedSize());
    out.i64(7, chunk.storedSize());
    keyValues(chunk.extras().keyValues(), 8, out);
    ChunkLocation location = chunk.location();
    out.i64(9, location.dataPageOffset());
    if (location.pages().offset() < location.dataPageOffset()) {
      out.i64(11, location.pages().offset());
    }
    statistics(chunk.statistics(), column, out);
    pageCounts(chunk.pageCounts(), out);
    range(location.bloomFilter(), 14, out);
    SizeStatistics sizes = chunk.extras().sizes();
    if (sizes != null) {
      sizes(sizes, out.struct(16));
    }
    GeospatialStatistics geo = chunk.extras().geospatial();
    if (geo != null) {
      GeospatialStatistics.Box box = geo.box();
      out.struct(
          17,
          new org.apache.parquet.format.GeospatialStatistics()
              .setBbox(box == null ? null : box(box))
              .setGeospatial_types(geo.types()));
    }
    out.end();
  }

  /** An offset, and in the next field a length. */
  private static void range(@Nullable ByteRange range, int id, WireWriter out) {
    if (range != null) {
      out.i64(id, range.offset());
      out.i32(id + 1, (int) range.length());
    }
  }

  private static void statistics(Statistics statistics, Column column, WireWriter metadata) {
    Bounds bounds = statistics.publishedBounds();
    if (bounds == null && statistics.nullCount() < 0) {
      return;
    }
    WireWriter out = metadata.struct(12);
    if (bounds != null && column.signedOrderIsRight()) {
      out.binary(1, bounds.max());
      out.binary(2, bounds.min());
    }
    if (statistics.nullCount() >= 0) {
      out.i64(3, statistics.nullCount());
    }
    if (bounds != null) {
      out.binary(5, bounds.max());
      out.binary(6, bounds.min());
      exactness(bounds.maxExactness(), 7, out);
      exactness(bounds.minExactness(), 8, out);
    }
    if (column.order().isFloating() && statistics.nanCount() >= 0) {
      out.i64(9, statistics.nanCount());
    }
    out.end();
  }

  private static void exactness(Exactness exactness, int id, WireWriter out) {
    if (exactness != Exactness.UNSTATED) {
      out.bool(id, exactness == Exactness.EXACT);
    }
  }

  private static void pageCounts(List<ChunkMetadata.PageCount> counts, WireWriter metadata) {
    if (!counts.isEmpty()) {
      metadata.list(13, STRUCT, counts.size());
      for (ChunkMetadata.PageCount count : counts) {
        WireWriter out = metadata.structElement();
        out.numbers(
            Enums.PAGE_TYPE.number(count.type()),
            Enums.ENCODING.number(count.encoding()),
            count.count());
        out.end();
      }
    }
  }

  private static void sizes(SizeStatistics sizes, WireWriter out) {
    if (sizes.unencodedBytes() >= 0) {
      out.i64(1, sizes.unencodedBytes());
    }
    histogram(sizes.repetitionHistogram(), 2, out);
    histogram(sizes.definitionHistogram(), 3, out);
    out.end();
  }

  private static void histogram(List<Long> counts, int id, WireWriter out) {
    if (!counts.isEmpty()) {
      out.list(id, I64, counts.size());
      counts.forEach(out::numberElement);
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

  private static void keyValues(Map<String, @Nullable String> map, int id, WireWriter out) {
    if (!map.isEmpty()) {
      out.list(id, STRUCT, map.size());
      for (Map.Entry<String, @Nullable String> entry : map.entrySet()) {
        WireWriter pair = out.structElement();
        pair.binary(1, LosslessText.encode(entry.getKey()));
        String value = entry.getValue();
        if (value != null) {
          pair.binary(2, LosslessText.encode(value));
        }
        pair.end();
      }
    }
  }
}
