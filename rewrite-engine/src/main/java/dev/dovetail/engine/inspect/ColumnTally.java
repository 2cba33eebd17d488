package dev.dovetail.engine.inspect;

import dev.dovetail.format.meta.ChunkLocation;
import dev.dovetail.format.meta.ChunkMetadata;
import dev.dovetail.format.meta.Codec;
import dev.dovetail.format.meta.Encoding;
import dev.dovetail.format.meta.Statistics;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.schema.LogicalType;
import dev.dovetail.format.schema.PhysicalType;
import dev.dovetail.format.schema.ValueOrder;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Adds up the chunks of one column. */
final class ColumnTally {
  private final LayoutTally.ColumnKey key;
  private final Set<Codec> codecs = EnumSet.noneOf(Codec.class);
  private final Set<Encoding> encodings = EnumSet.noneOf(Encoding.class);
  private long bytes;
  private long uncompressedBytes;
  private long chunks;
  private long withoutStatistics;
  private long withoutPageIndex;
  private long withBloomFilter;

  ColumnTally(LayoutTally.ColumnKey key) {
    this.key = key;
  }

  void add(ChunkMetadata chunk, Column column) {
    codecs.add(chunk.codec());
    encodings.addAll(chunk.encodings());
    bytes += chunk.storedSize();
    uncompressedBytes += chunk.uncompressedSize();
    chunks++;
    withoutStatistics += lacksStatistics(chunk, column) ? 1 : 0;
    withoutPageIndex += lacksPageIndex(chunk) ? 1 : 0;
    withBloomFilter += chunk.location().bloomFilter() != null ? 1 : 0;
  }

  /** A chunk needs no bounds if its type has no order, if it is all null, or if it holds NaN. */
  boolean lacksStatistics(ChunkMetadata chunk, Column column) {
    Statistics statistics = chunk.statistics();
    return key.needsBounds()
        && statistics.bounds() == null
        && chunk.valueCount() > 0
        && column.order() != ValueOrder.NONE
        && statistics.nullCount() != chunk.valueCount()
        && statistics.nanCount() <= 0;
  }

  static boolean lacksPageIndex(ChunkMetadata chunk) {
    ChunkLocation location = chunk.location();
    return chunk.valueCount() > 0
        && (location.offsetIndex() == null
            || (location.columnIndex() == null && chunk.statistics().publishedBounds() != null));
  }

  ColumnSummary summary(@Nullable Clustering clustering) {
    return new ColumnSummary(
        String.join(".", key.path()),
        key.type(),
        key.fieldId(),
        bytes,
        uncompressedBytes,
        codecs,
        encodings,
        chunks,
        withoutStatistics,
        withoutPageIndex,
        withBloomFilter,
        clustering);
  }

  static String typeName(Column column) {
    LogicalType type = column.leaf().logicalType();
    String name;
    if (type == LogicalType.Simple.NONE) {
      name =
          column.type() == PhysicalType.FIXED_LEN_BYTE_ARRAY
              ? "fixed(" + column.width() + ")"
              : column.type().name();
    } else if (type instanceof LogicalType.Simple simple) {
      name = simple.name();
    } else if (type instanceof LogicalType.Decimal decimal) {
      name = "decimal(" + decimal.precision() + "," + decimal.scale() + ")";
    } else if (type instanceof LogicalType.Int integer) {
      name = (integer.signed() ? "int" : "uint") + integer.bits();
    } else if (type instanceof LogicalType.Timestamp stamp) {
      name = "timestamp(" + stamp.unit() + (stamp.utc() ? ",utc)" : ")");
    } else if (type instanceof LogicalType.Time time) {
      name = "time(" + time.unit() + (time.utc() ? ",utc)" : ")");
    } else {
      name = type instanceof LogicalType.Geography ? "geography" : "geometry";
    }
    return name.toLowerCase(Locale.ROOT);
  }
}
