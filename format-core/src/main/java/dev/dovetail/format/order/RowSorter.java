package dev.dovetail.format.order;

import dev.dovetail.format.decode.HeldColumn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Computes row orders, and is found with {@link java.util.ServiceLoader}. One instance serves all
 * threads. Wherever it takes columns, they are those of the order's keys, in the same order.
 */
public interface RowSorter {
  /** Offers rows, which are numbered from {@code firstRow} on, to a sample. */
  void sample(
      BoundOrder order, List<HeldColumn> columns, long firstRow, int rowCount, KeySample sample);

  /**
   * Fixes an order, so that any two sets of rows agree on it. Only curves and ranges use a sample.
   */
  Ranking rank(BoundOrder order, KeySample sample);

  /** An order with its ranks. */
  interface Ranking {
    /**
     * The keys of some rows.
     *
     * @param buckets a number for each row that counts before all keys, or null
     */
    RowKeys keys(
        List<HeldColumn> columns, int rowCount, int @Nullable [] buckets, Parallelism parallelism);

    /** About what {@link #keys} and their sorting take for each row, in bytes. */
    int memoryPerRow();

    /**
     * Divides the sample into at most this many ranges, and returns where each but the first
     * starts, as {@linkplain RowKeys#normalized normalized keys} without buckets.
     */
    List<byte[]> rangeStarts(int ranges);
  }
}
