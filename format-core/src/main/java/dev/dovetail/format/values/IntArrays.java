package dev.dovetail.format.values;

import java.util.Arrays;

/** Grow-only int arrays, with room for kernels that work in whole groups of eight. */
public final class IntArrays {
  private static final int SLACK = 8;

  private IntArrays() {}

  /** The array itself if it has room for {@code count} values, else a larger copy. */
  public static int[] grow(int[] array, int count) {
    if (array.length - SLACK >= count) {
      return array;
    }
    return Arrays.copyOf(array, Math.max(count, array.length + array.length / 2) + SLACK);
  }

  /** Whether each of the first {@code count} values is at least 0 and below {@code limit}. */
  public static boolean allBelow(int[] array, int count, int limit) {
    int signs = 0;
    for (int i = 0; i < count; i++) {
      signs |= array[i] | (limit - 1 - array[i]);
    }
    return signs >= 0;
  }

  /** Whether each of the first {@code count} values is its own index. */
  public static boolean countsUp(int[] array, int count) {
    int differences = 0;
    for (int i = 0; i < count; i++) {
      differences |= array[i] ^ i;
    }
    return differences == 0;
  }

  /** How many values in a range equal {@code value}. Neither it nor they may be negative. */
  public static int count(int[] array, int from, int to, int value) {
    int equal = 0;
    for (int i = from; i < to; i++) {
      equal += ((array[i] ^ value) - 1) >>> 31;
    }
    return equal;
  }
}
