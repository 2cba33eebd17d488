package dev.dovetail.iceberg.internal.rewrite;

import dev.dovetail.format.meta.Bounds;
import dev.dovetail.format.meta.ChunkMetadata;
import dev.dovetail.format.meta.Footer;
import dev.dovetail.format.meta.RowGroup;
import dev.dovetail.format.meta.Statistics;
import dev.dovetail.format.schema.ValueOrder;
import dev.dovetail.iceberg.internal.schema.BoundBytes;
import dev.dovetail.iceberg.internal.schema.TableColumn;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsModes;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.BinaryUtil;
import org.apache.iceberg.util.UnicodeUtil;
import org.jspecify.annotations.Nullable;

/** The metrics of a new file's manifest entry. What is not known to be true is left out. */
final class ManifestMetrics {
  private static final Set<Type.TypeID> UNORDERED =
      Set.of(Type.TypeID.VARIANT, Type.TypeID.GEOMETRY, Type.TypeID.GEOGRAPHY);

  private final Map<Integer, Long> sizes = new HashMap<>();
  private final Map<Integer, Long> valueCounts = new HashMap<>();
  private final Map<Integer, Long> nullCounts = new HashMap<>();
  private final Map<Integer, Long> nanCounts = new HashMap<>();
  private final Map<Integer, ByteBuffer> lowerBounds = new HashMap<>();
  private final Map<Integer, ByteBuffer> upperBounds = new HashMap<>();

  private ManifestMetrics() {}

  static Metrics of(Footer footer, List<TableColumn> columns) {
    ManifestMetrics all = new ManifestMetrics();
    for (TableColumn column : columns) {
      boolean isVariantValue =
          column.type().isVariantType() && column.parquet().leaf().name().equals("value");
      if (!(column.metricsMode() instanceof MetricsModes.None) && !isVariantValue) {
        all.add(column, footer);
      }
    }
    return new Metrics(
        footer.rowCount(),
        all.sizes,
        all.valueCounts,
        all.nullCounts,
        all.nanCounts,
        all.lowerBounds,
        all.upperBounds);
  }

  private void add(TableColumn column, Footer footer) {
    ValueOrder order = column.parquet().order();
    long size = 0;
    long values = 0;
    Statistics statistics = Statistics.EMPTY;
    for (RowGroup group : footer.rowGroups()) {
      ChunkMetadata chunk = group.chunks().get(column.parquet().index());
      size += chunk.storedSize();
      values += chunk.valueCount();
      statistics = statistics.merge(chunk.statistics(), order);
    }
    if (!column.type().isVariantType()) {
      sizes.put(column.id(), size);
    }
    // A null in a lineage column is read as an inherited value, which no metric would cover.
    boolean inherits = MetadataColumns.isMetadataColumn(column.id()) && statistics.nullCount() != 0;
    if (!column.options().needsMetrics() || inherits) {
      return;
    }
    valueCounts.put(column.id(), values);
    // Strict evaluation reads a missing count as none. With bounds beside it, a DELETE could drop
    // the whole file, nulls and NaNs included.
    if (statistics.nullCount() == Statistics.UNKNOWN_COUNT) {
      return;
    }
    nullCounts.put(column.id(), statistics.nullCount());
    if (order.isFloating()) {
      if (statistics.nanCount() == Statistics.UNKNOWN_COUNT) {
        return;
      }
      nanCounts.put(column.id(), statistics.nanCount());
    }
    Bounds bounds = statistics.bounds();
    if (bounds != null
        && !(column.metricsMode() instanceof MetricsModes.Counts)
        && !UNORDERED.contains(column.type().typeId())) {
      addBounds(column, bounds.withZerosWidened(order));
    }
  }

  private void addBounds(TableColumn column, Bounds bounds) {
    int length =
        column.metricsMode() instanceof MetricsModes.Truncate truncate
            ? truncate.length()
            : Integer.MAX_VALUE;
    ByteBuffer lower = BoundBytes.of(column.parquet(), bounds.min());
    ByteBuffer upper = BoundBytes.of(column.parquet(), bounds.max());
    if (lower == null || upper == null) {
      return;
    }
    if (column.type().typeId() == Type.TypeID.UUID && bounds.uuidChangesSign()) {
      return;
    }
    if (column.type().typeId() == Type.TypeID.STRING) {
      lower = truncateText(lower, text -> UnicodeUtil.truncateStringMin(text, length));
      upper = truncateText(upper, text -> UnicodeUtil.truncateStringMax(text, length));
    } else if (column.type().typeId() == Type.TypeID.BINARY) {
      lower = BinaryUtil.truncateBinaryMin(lower, length);
      upper = BinaryUtil.truncateBinaryMax(upper, length);
    }
    if (lower != null) {
      lowerBounds.put(column.id(), lower);
    }
    if (upper != null) {
      upperBounds.put(column.id(), upper);
    }
  }

  /**
   * Null if no shorter bound exists, or if the bytes are not UTF-8, which would fail every scan.
   */
  private static @Nullable ByteBuffer truncateText(
      ByteBuffer bound, Function<String, @Nullable String> truncate) {
    try {
      String text = truncate.apply(StandardCharsets.UTF_8.newDecoder().decode(bound).toString());
      return text == null ? null : ByteBuffer.wrap(text.getBytes(StandardCharsets.UTF_8));
    } catch (CharacterCodingException e) {
      return null;
    }
  }
}
