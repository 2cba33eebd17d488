package dev.dovetail.sort;

import dev.dovetail.format.order.Parallelism;
import dev.dovetail.format.order.RowOrder;
import dev.dovetail.format.order.Shares;
import java.util.Arrays;
import java.util.List;

/**
 * A space-filling curve. Places on it are signed numbers, and those with the same leading bits form
 * a cell, which is a box.
 */
final class Curve {
  /** Finer than the sample that the coordinates come from. */
  private static final int MOST_BITS = 16;

  /** Rows are worked on in blocks, so that the loops over them become vector instructions. */
  private static final int BLOCK = 512;

  private final boolean hilbert;
  private final int dimensions;
  private final int bits;

  /** For each byte, its bits with room for those of the other axes between them. */
  private final long[] spread = new long[1 << Byte.SIZE];

  Curve(RowOrder.Kind kind, int dimensions) {
    this.hilbert = kind == RowOrder.Kind.HILBERT;
    this.dimensions = dimensions;
    this.bits = Math.min(MOST_BITS, Long.SIZE / dimensions);
    for (int value = 0; value < spread.length; value++) {
      for (int bit = 0; bit < Math.min(bits, Byte.SIZE); bit++) {
        spread[value] |= (long) (value >>> bit & 1) << (bit * dimensions);
      }
    }
  }

  /** Of each coordinate. */
  int bits() {
    return bits;
  }

  /** The start of the largest cell that starts after one place and not after a later one. */
  static long border(long low, long high) {
    return high & -Long.highestOneBit(low ^ high);
  }

  long[] places(List<Key.Axis> axes, int rowCount, Parallelism parallelism) {
    long[] places = new long[rowCount];
    new Shares(0, rowCount, parallelism)
        .run(
            (share, from, to) -> {
              int[][] points = new int[dimensions][BLOCK];
              for (int first = from; first < to; first += BLOCK) {
                int count = Math.min(BLOCK, to - first);
                for (int axis = 0; axis < dimensions; axis++) {
                  fill(axes.get(axis), first, count, points[axis]);
                }
                if (hilbert) {
                  transpose(points);
                }
                interleave(points, count, places, first);
              }
            });
    return places;
  }

  private static void fill(Key.Axis axis, int first, int count, int[] out) {
    for (int i = 0; i < count; i++) {
      out[i] = axis.coordinate(first + i);
    }
  }

  /**
   * Turns coordinates into words whose interleaved bits are the Hilbert index, by the method of J.
   * Skilling, "Programming the Hilbert curve" (2004), with masks in place of its branches.
   */
  private void transpose(int[][] points) {
    for (int level = bits - 1; level > 0; level--) {
      reflect(points[0], level);
      for (int axis = 1; axis < dimensions; axis++) {
        reflectOrSwap(points[0], points[axis], level);
      }
    }
    for (int axis = 1; axis < dimensions; axis++) {
      xor(points[axis], points[axis - 1]);
    }
    int[] last = points[dimensions - 1];
    int[] parities = new int[BLOCK];
    for (int i = 0; i < BLOCK; i++) {
      int above = last[i] >>> 1;
      above ^= above >>> 1;
      above ^= above >>> 2;
      above ^= above >>> 4;
      parities[i] = above ^ (above >>> 8);
    }
    for (int[] words : points) {
      xor(words, parities);
    }
  }

  private static void reflect(int[] first, int level) {
    int lower = (1 << level) - 1;
    int toSign = Integer.SIZE - 1 - level;
    for (int i = 0; i < BLOCK; i++) {
      first[i] ^= lower & (first[i] << toSign >> 31);
    }
  }

  private static void reflectOrSwap(int[] first, int[] other, int level) {
    int lower = (1 << level) - 1;
    int toSign = Integer.SIZE - 1 - level;
    for (int i = 0; i < BLOCK; i++) {
      int a = first[i];
      int b = other[i];
      int reflects = b << toSign >> 31;
      int swapped = (a ^ b) & lower & ~reflects;
      first[i] = a ^ swapped ^ (lower & reflects);
      other[i] = b ^ swapped;
    }
  }

  private static void xor(int[] target, int[] source) {
    for (int i = 0; i < BLOCK; i++) {
      target[i] ^= source[i];
    }
  }

  private void interleave(int[][] points, int count, long[] places, int first) {
    Arrays.fill(places, first, first + count, Long.MIN_VALUE);
    int highShift = Byte.SIZE * dimensions;
    for (int axis = 0; axis < dimensions; axis++) {
      int[] words = points[axis];
      int shift = dimensions - 1 - axis;
      for (int i = 0; i < count; i++) {
        long word = spread[words[i] & 0xFF] | spread[words[i] >>> Byte.SIZE & 0xFF] << highShift;
        places[first + i] ^= word << shift;
      }
    }
  }
}
