package dev.dovetail.format.values;

import dev.dovetail.format.io.LittleEndian;

/** The least and greatest of some values of 4 or 8 bytes, read as signed integers. */
public record IntegerRange(long min, long max) {

  /** Of a range of values, which must not be empty. */
  public static IntegerRange of(Values values, int from, int to) {
    byte[] array = values.array();
    int width = values.width();
    long min = read(array, from, width);
    long max = min;
    for (int i = from + 1; i < to; i++) {
      long value = read(array, i, width);
      // One test that seldom holds is faster than two conditional moves that wait on each other.
      if (value - min + Long.MIN_VALUE > max - min + Long.MIN_VALUE) {
        min = Math.min(min, value);
        max = Math.max(max, value);
      }
    }
    return new IntegerRange(min, max);
  }

  /** Of the entries that the first {@code count} ids name, which must be at least one. */
  public static IntegerRange of(Values entries, int[] ids, int count) {
    byte[] array = entries.array();
    int width = entries.width();
    long min = read(array, ids[0], width);
    long max = min;
    for (int i = 1; i < count; i++) {
      long value = read(array, ids[i], width);
      if (value - min + Long.MIN_VALUE > max - min + Long.MIN_VALUE) {
        min = Math.min(min, value);
        max = Math.max(max, value);
      }
    }
    return new IntegerRange(min, max);
  }

  /** The value at an index of an array of integers of 4 or 8 bytes. */
  public static long read(byte[] array, int index, int width) {
    return width == 4
        ? LittleEndian.getInt(array, index * 4)
        : LittleEndian.getLong(array, index * 8);
  }

  public IntegerRange union(IntegerRange other) {
    return new IntegerRange(Math.min(min, other.min), Math.max(max, other.max));
  }
}
