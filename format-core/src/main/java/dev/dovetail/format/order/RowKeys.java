package dev.dovetail.format.order;

/** The keys of rows that are numbered from 0. */
public interface RowKeys {
  int compare(int a, int b);

  /** Bytes that compare, unsigned, as the row does with any other under the same ranking. */
  byte[] normalized(int row);

  /** The rows in order. Equal rows keep theirs. */
  int[] sort();

  /**
   * Where to part sorted rows so that both sides have tight bounds: between cells of a curve, or
   * else between different keys near {@code wanted}.
   *
   * @return from {@code least}, which is above 0, to {@code most}, which is below the row count
   */
  int bestCut(int[] sorted, int least, int wanted, int most);
}
