package dev.dovetail.engine.internal;

import dev.dovetail.engine.WriteOptions;
import dev.dovetail.format.meta.ChunkMetadata;
import dev.dovetail.format.meta.Codec;
import dev.dovetail.format.meta.Compression;
import dev.dovetail.format.meta.Footer;
import dev.dovetail.format.meta.RowGroup;
import dev.dovetail.format.read.InputRowGroup;

/**
 * Some rows of an input row group.
 *
 * @param size what the whole row group is expected to come to, before any correction from
 *     experience
 * @param memory what holding the whole row group takes
 * @param isLarge whether the row group is large enough to be kept whole
 */
record RowSlice(
    Input input,
    InputRowGroup group,
    long firstRow,
    long rowCount,
    long size,
    long memory,
    boolean isLarge) {
  /** For the parsed footer entry, page headers and index of one chunk. */
  private static final int MEMORY_PER_CHUNK = 1024;

  static RowSlice of(Input input, int index, WriteOptions options, Compression compression) {
    InputRowGroup group = input.file.rowGroup(index, input.admission.nanFreeColumns());
    RowGroup metadata = group.metadata();
    Footer footer = input.file.footer();
    long size = 0;
    long stored = 0;

    for (int column : input.columnsRead) {
      ChunkMetadata chunk = metadata.chunks().get(column);
      stored += chunk.storedSize();
      size +=
          compression.codec() == Codec.UNCOMPRESSED
              ? Math.max(chunk.storedSize(), chunk.uncompressedSize())
              : chunk.storedSize();
    }
    long memory =
        Math.max(stored, input.file.loadedBytes() / footer.rowGroups().size())
            + (long) MEMORY_PER_CHUNK
                * Math.max(metadata.chunks().size(), input.admission.columns().size());
    // Without its largest column, a row group can be too small to leave as it is.
    boolean isLarge =
        metadata.storedSize() >= options.copyRowGroupsOver()
            && stored >= options.copyRowGroupsOver() / 4;
    return new RowSlice(input, group, 0, metadata.rowCount(), Math.max(1, size), memory, isLarge);
  }

  boolean isWhole() {
    return rowCount == group.metadata().rowCount();
  }

  boolean endsRowGroup() {
    return firstRow + rowCount == group.metadata().rowCount();
  }

  /** This slice's share of a quantity of the whole row group. */
  double share(long ofRowGroup) {
    return (double) ofRowGroup * (double) rowCount / (double) group.metadata().rowCount();
  }

  RowSlice head(long rows) {
    return new RowSlice(input, group, firstRow, rows, size, memory, isLarge);
  }

  RowSlice tail(long afterRows) {
    return new RowSlice(
        input, group, firstRow + afterRows, rowCount - afterRows, size, memory, isLarge);
  }
}
