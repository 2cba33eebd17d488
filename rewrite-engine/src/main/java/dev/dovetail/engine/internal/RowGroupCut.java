package dev.dovetail.engine.internal;

import dev.dovetail.format.io.SourceFile;
import dev.dovetail.format.meta.RowGroup;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one output row group, which all its columns share.
 *
 * @param gather its rows if they have been reordered, in which case it has no slices
 * @param keptWhole whether it is one large input row group
 * @param expectedSize what it should add to its file
 * @param memory what it should take until it is placed
 */
record RowGroupCut(
    List<RowSlice> slices,
    @Nullable Gather gather,
    boolean keptWhole,
    long expectedSize,
    long memory) {
  RowGroupCut(List<RowSlice> slices, boolean keptWhole, long expectedSize, long memory) {
    this(slices, null, keptWhole, expectedSize, memory);
  }

  boolean endsFile() {
    return gather != null && gather.endsFile();
  }

  /** A file that a piece comes from. */
  SourceFile origin(int piece) {
    return gather != null ? gather.rows().origin() : slices.get(piece).input().file.file();
  }

  long rowCount() {
    long rows = gather == null ? 0 : gather.to() - gather.from();
    for (RowSlice slice : slices) {
      rows += slice.rowCount();
    }
    return rows;
  }

  /** Merged rows are in no known order. */
  List<RowGroup.SortingColumn> sortingColumns() {
    return slices.size() == 1
        ? slices.get(0).input().sortingColumns(slices.get(0).group().metadata())
        : List.of();
  }
}
