package dev.dovetail.engine.internal;

import dev.dovetail.format.Limits;
import dev.dovetail.format.decode.HeldColumn;
import dev.dovetail.format.io.SourceFile;
import dev.dovetail.format.order.RowKeys;
import java.util.List;

/**
 * A batch of rows in memory, and their order.
 *
 * @param order the rows' numbers, as counted through the batch's inputs
 * @param places the same rows in the columns that have a {@link Placement}
 * @param inputBytesPerRow what a row stands for in reports
 * @param origin a file that gave it rows, for messages
 */
record SortedRows(
    List<HeldColumn> columns,
    SortKeys.Keyed keyed,
    int[] order,
    int[] places,
    double storedBytesPerRow,
    double inputBytesPerRow,
    SourceFile origin) {

  int bucketAt(int position) {
    return keyed.bucketOf().applyAsInt(order[position]);
  }

  RowKeys keys() {
    return keyed.keys();
  }

  int[] orderIn(HeldColumn column) {
    return column.isPlaced() ? places : order;
  }

  /** Where a row group has to end at the latest, so that readers can decode its chunks. */
  int endOfReadable(int from, int to) {
    int end = to;
    for (HeldColumn column : columns) {
      end = column.endWithin(orderIn(column), from, end, Limits.DECODED_CHUNK);
    }
    return end;
  }
}
