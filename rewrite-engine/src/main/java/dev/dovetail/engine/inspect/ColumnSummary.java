package dev.dovetail.engine.inspect;

import dev.dovetail.format.meta.Codec;
import dev.dovetail.format.meta.Encoding;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One column, over all files in which it has the same path and type or, in a table, the same id.
 *
 * @param fieldId the id in an Iceberg table, or null
 * @param clustering null if the column has no order or no values
 */
public record ColumnSummary(
    String name,
    String type,
    @Nullable Integer fieldId,
    long bytes,
    long uncompressedBytes,
    Set<Codec> codecs,
    Set<Encoding> encodings,
    long chunks,
    long chunksWithoutStatistics,
    long chunksWithoutPageIndex,
    long chunksWithBloomFilter,
    @Nullable Clustering clustering) {}
