package dev.dovetail.engine.internal;

import dev.dovetail.format.meta.RowGroup;
import java.util.List;

/**
 * The rows of one output row group, which all its columns share.
 *
 * @param keptWhole whether it is one large input row group
 * @param expectedSize what it should add to its file
 * @param memory what it should take until it is placed
 */
record RowGroupCut(List<RowSlice> slices, boolean keptWhole, long expectedSize, long memory) {

  long rowCount() {
    long rows = 0;
    for (RowSlice slice : slices) {
      rows += slice.rowCount();
    }
    return rows;
  }

  /** Merged rows are in no known order. */
  List<RowGroup.SortingColumn> sortingColumns() {
    RowSlice first = slices.get(0);
    return slices.size() == 1 ? first.input().sortingColumns(first.group().metadata()) : List.of();
  }
}
