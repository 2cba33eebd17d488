package dev.dovetail.engine.internal;

import dev.dovetail.engine.WriteOptions;
import dev.dovetail.format.meta.ChunkMetadata;
import dev.dovetail.format.meta.Codec;
import dev.dovetail.format.meta.Compression;
import dev.dovetail.format.meta.Footer;
import dev.dovetail.format.meta.RowGroup;
import dev.dovetail.format.read.InputRowGroup;
import dev.dovetail.format.values.RowSelection;
import dev.dovetail.format.values.RowSet;
import java.util.ArrayList;
import java.util.List;

/**
 * Some rows of an input row group.
 *
 * @param size what the whole row group is expected to come to, before any correction from
 *     experience
 * @param memory what holding the whole row group takes
 * @param isLarge whether the row group is large enough to be kept whole
 */
record RowSlice(
    Input input, InputRowGroup group, RowSelection rows, long size, long memory, boolean isLarge) {
  /** For the parsed footer entry, page headers and index of one chunk. */
  private static final int MEMORY_PER_CHUNK = 1024;

  /** One for each row group of a file, empty ones too. */
  static List<RowSlice> allOf(Input input, WriteOptions options, Compression compression) {
    List<RowSlice> slices = new ArrayList<>();
    for (int i = 0; i < input.file.footer().rowGroups().size(); i++) {
      slices.add(of(input, i, options, compression));
    }
    return slices;
  }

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
    long stop = group.firstRow() + metadata.rowCount();
    RowSet deleted = input.admission.deleted().range(group.firstRow(), stop);
    RowSelection rows = RowSelection.range(0, metadata.rowCount(), deleted);
    double live = (double) rows.count() / (double) metadata.rowCount();
    // Without its largest column, a row group can be too small to leave as it is.
    boolean isLarge =
        live * (double) metadata.storedSize() >= (double) options.copyRowGroupsOver()
            && stored >= options.copyRowGroupsOver() / 4;
    return new RowSlice(input, group, rows, Math.max(1, size), memory, isLarge);
  }

  long rowCount() {
    return rows.count();
  }

  /** Whether it has all of its row group but the deleted rows. */
  boolean isWhole() {
    return rows.first() == 0 && endsRowGroup();
  }

  boolean endsRowGroup() {
    return rows.end() == group.metadata().rowCount();
  }

  /** The memory that this slice's input takes, which deleted rows take too. */
  double memoryHeld() {
    return (double) memory
        * (double) (rows.end() - rows.first())
        / (double) group.metadata().rowCount();
  }

  /** This slice's share of a quantity of the whole row group. */
  double share(long ofRowGroup) {
    return (double) ofRowGroup * (double) rowCount() / (double) group.metadata().rowCount();
  }

  RowSlice head(long count) {
    return new RowSlice(input, group, rows.head(count), size, memory, isLarge);
  }

  /** The rows of the same row group from one position up to another. */
  RowSlice withRange(long first, long end) {
    return new RowSlice(input, group, rows.withRange(first, end), size, memory, isLarge);
  }
}
