package dev.dovetail.format.order;

import java.util.function.IntPredicate;

/** Binary search over positions. */
public final class Search {
  private Search() {}

  /** The first position in a range from which on a condition holds, or the end of the range. */
  public static int first(int from, int to, IntPredicate holds) {
    int low = from;
    for (int high = to; low < high; ) {
      int middle = (low + high) >>> 1;
      if (holds.test(middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }
}
