package dev.dovetail.format.values;

import dev.dovetail.format.io.LittleEndian;

/**
 * The least and greatest of some values of 4 or 8 bytes, read as signed integers. Each width has
 * its own loops, because a constant stride lets the compiler drop the bounds checks.
 */
public record IntegerRange(long min, long max) {

  /** Of a range of values, which must not be empty. */
  public static IntegerRange of(Values values, int from, int to) {
    return values.width() == 4
        ? ofInts(values.array(), from, to)
        : ofLongs(values.array(), from, to);
  }

  private static IntegerRange ofInts(byte[] array, int from, int to) {
    int min = Integer.MAX_VALUE;
    int max = Integer.MIN_VALUE;
    // Taking four at a time keeps the comparisons from waiting on each other.
    int i = from;
    for (; i < to - 3; i += 4) {
      int a = LittleEndian.getInt(array, i * 4);
      int b = LittleEndian.getInt(array, i * 4 + 4);
      int c = LittleEndian.getInt(array, i * 4 + 8);
      int d = LittleEndian.getInt(array, i * 4 + 12);
      min = Math.min(min, Math.min(Math.min(a, b), Math.min(c, d)));
      max = Math.max(max, Math.max(Math.max(a, b), Math.max(c, d)));
    }
    for (; i < to; i++) {
      min = Math.min(min, LittleEndian.getInt(array, i * 4));
      max = Math.max(max, LittleEndian.getInt(array, i * 4));
    }
    return new IntegerRange(min, max);
  }

  private static IntegerRange ofLongs(byte[] array, int from, int to) {
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int i = from; i < to; i++) {
      long value = LittleEndian.getLong(array, i * 8);
      min = value < min ? value : min;
      max = value > max ? value : max;
    }
    return new IntegerRange(min, max);
  }

  public IntegerRange union(IntegerRange other) {
    return new IntegerRange(Math.min(min, other.min), Math.max(max, other.max));
  }
}
