package dev.dovetail.engine.inspect;

import dev.dovetail.format.meta.Codec;
import dev.dovetail.format.meta.Encoding;
import java.util.Set;

/** One column, over all files in which it has the same path and type. */
public record ColumnSummary(
    String name,
    String type,
    long bytes,
    long uncompressedBytes,
    Set<Codec> codecs,
    Set<Encoding> encodings,
    long chunks,
    long chunksWithoutStatistics,
    long chunksWithoutPageIndex,
    long chunksWithBloomFilter) {}
