package dev.dovetail.engine.internal;

import dev.dovetail.format.order.Parallelism;
import dev.dovetail.format.order.Shares;
import java.util.stream.IntStream;

/**
 * Where rows go while they are decoded, so that gathering them stays in the processor's cache. Each
 * goes to the block of the output that it belongs to, after the rows that went there before. So
 * decoding writes to a few hundred streams, and gathering reads from one block at a time. On a
 * large batch, both together took a third of the time of gathering from the whole column.
 *
 * @param ofRow by a row's number
 * @param inOrder by its position in the order
 */
record Placement(int[] ofRow, int[] inOrder) {
  /** No power of two, or all streams would compete for the same few cache sets. */
  private static final int LEAST_BLOCK = 30_011;

  private static final int MOST_BLOCKS = 128;

  /** Whether the columns of that many rows outgrow the cache. */
  static boolean pays(int rows) {
    return rows > 1 << 18;
  }

  static Placement of(int[] order, Parallelism parallelism) {
    int rows = order.length;
    int blockRows = Math.max(LEAST_BLOCK, rows / MOST_BLOCKS + 17);
    int[] ofRow = inverse(order, parallelism);
    int[] positionOfPlace = new int[rows];
    int[] nextInBlock =
        IntStream.rangeClosed(0, rows / blockRows).map(block -> block * blockRows).toArray();
    for (int row = 0; row < rows; row++) {
      int position = ofRow[row];
      int place = nextInBlock[position / blockRows]++;
      positionOfPlace[place] = position;
      ofRow[row] = place;
    }
    return new Placement(ofRow, inverse(positionOfPlace, parallelism));
  }

  private static int[] inverse(int[] permutation, Parallelism parallelism) {
    int[] inverse = new int[permutation.length];
    new Shares(0, permutation.length, parallelism)
        .run(
            (share, from, to) -> {
              for (int i = from; i < to; i++) {
                inverse[permutation[i]] = i;
              }
            });
    return inverse;
  }
}
