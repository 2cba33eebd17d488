package dev.dovetail.engine.internal;

import dev.dovetail.format.decode.HeldColumn;
import dev.dovetail.format.order.Parallelism;
import dev.dovetail.format.order.RowKeys;
import dev.dovetail.format.schema.Column;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** Finds a part's extent. No footer's word is taken for its rows being sorted. */
final class ExtentScanner implements PartReader.Scanner<Extent> {
  private final SortPart part;
  private final SortKeys keys;
  private final long blockRows;
  private final boolean givesUpIfUnsorted;
  private final List<byte[]> fences = new ArrayList<>();
  private boolean isSorted = true;
  private byte[] least = {};
  private byte[] greatest = {};
  private int firstBucket;
  private int lastBucket;

  /**
   * @param givesUpIfUnsorted whether to stop at the first row out of order. The extent then covers
   *     only the rows seen
   */
  ExtentScanner(SortPart part, SortKeys keys, SortBudget budget, boolean givesUpIfUnsorted) {
    this.part = part;
    this.keys = keys;
    this.blockRows = Math.max(1, part.rowsIn((double) budget.block()));
    this.givesUpIfUnsorted = givesUpIfUnsorted;
  }

  @Override
  public boolean visit(long firstRow, int rowCount, Function<Column, HeldColumn> columns) {
    SortKeys.Keyed keyed = keys.of(columns, rowCount, Parallelism.NONE);
    RowKeys rows = keyed.keys();
    int low = 0;
    int high = 0;
    for (int row = 1; row < rowCount; row++) {
      if (rows.compare(high, row) <= 0) {
        high = row;
      } else {
        isSorted = false;
        low = rows.compare(row, low) < 0 ? row : low;
      }
    }
    byte[] lowKey = rows.normalized(low);
    byte[] highKey = rows.normalized(high);
    isSorted &= Arrays.compareUnsigned(greatest, lowKey) <= 0;
    if (firstRow == 0 || Arrays.compareUnsigned(lowKey, least) < 0) {
      least = lowKey;
      firstBucket = keyed.bucketOf().applyAsInt(low);
    }
    if (Arrays.compareUnsigned(highKey, greatest) >= 0) {
      greatest = highKey;
      lastBucket = keyed.bucketOf().applyAsInt(high);
    }
    while (isSorted && fences.size() * blockRows < firstRow + rowCount) {
      fences.add(rows.normalized((int) (fences.size() * blockRows - firstRow)));
    }
    return isSorted || !givesUpIfUnsorted;
  }

  @Override
  public Extent result() {
    return new Extent(
        part,
        isSorted,
        blockRows,
        isSorted ? fences : List.of(least),
        greatest,
        firstBucket,
        lastBucket);
  }
}
