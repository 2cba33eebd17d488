package dev.dovetail.format.meta;

import dev.dovetail.format.io.ByteRange;
import org.jspecify.annotations.Nullable;

/**
 * Where a chunk's parts lie in its file.
 *
 * @param pages from the dictionary page, if any, to the end of the last data page
 * @param bloomFilter with a length of 0 if the writer gave none
 */
public record ChunkLocation(
    ByteRange pages,
    long dataPageOffset,
    @Nullable ByteRange columnIndex,
    @Nullable ByteRange offsetIndex,
    @Nullable ByteRange bloomFilter) {}
