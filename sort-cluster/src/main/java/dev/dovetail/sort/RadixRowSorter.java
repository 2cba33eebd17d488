package dev.dovetail.sort;

import dev.dovetail.format.decode.HeldColumn;
import dev.dovetail.format.order.BoundOrder;
import dev.dovetail.format.order.KeySample;
import dev.dovetail.format.order.Parallelism;
import dev.dovetail.format.order.RowSorter;
import java.util.List;

/** Turns keys of any type into numbers, and sorts those by radix. */
public final class RadixRowSorter implements RowSorter {
  /** Creates the sorter, for the service loader. */
  public RadixRowSorter() {}

  @Override
  public void sample(
      BoundOrder order, List<HeldColumn> columns, long firstRow, int rowCount, KeySample sample) {
    List<Key> keys = Key.allOf(order, columns, rowCount, Parallelism.NONE);
    sample.offer(
        firstRow,
        rowCount,
        row -> keys.stream().map(key -> Key.normalized(List.of(key), row)).toArray(byte[][]::new));
  }

  @Override
  public Ranking rank(BoundOrder order, KeySample sample) {
    return new SampledRanking(order, sample.rows());
  }
}
