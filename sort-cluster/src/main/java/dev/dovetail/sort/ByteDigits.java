package dev.dovetail.sort;

import dev.dovetail.format.io.LittleEndian;
import dev.dovetail.format.values.Values;
import java.util.Arrays;

/** Values' bytes, three at a time and then how many were left. A depth is an offset into them. */
record ByteDigits(Values values) implements Digits {
  private static final int BYTES = 3;
  private static final int LENGTH_BITS = 3;
  private static final int GOES_ON = BYTES + 1;

  /** Without a limit, two long values would be compared again at every depth. */
  private static final int LONGEST_SKIP = 256;

  @Override
  public int start() {
    return 0;
  }

  @Override
  public int skipCommon(long[] items, int from, int to, int depth) {
    byte[] array = values.array();
    int first = RadixSort.index(items[from]);
    int start = values.offset(first) + depth;
    int common = Math.min(LONGEST_SKIP, values.length(first) - depth);
    for (int i = from + 1; i < to && common > 0; i++) {
      int other = RadixSort.index(items[i]);
      int at = values.offset(other) + depth;
      int length = Math.min(common, values.length(other) - depth);
      int mismatch = Arrays.mismatch(array, start, start + common, array, at, at + length);
      common = mismatch < 0 ? common : mismatch;
    }
    return depth + common;
  }

  @Override
  public int bits(int depth) {
    return BYTES * Byte.SIZE + LENGTH_BITS;
  }

  @Override
  public void load(long[] items, int from, int to, int depth) {
    byte[] array = values.array();
    for (int i = from; i < to; i++) {
      int index = RadixSort.index(items[i]);
      int left = Math.min(GOES_ON, values.length(index) - depth);
      int word = Integer.reverseBytes(LittleEndian.getInt(array, values.offset(index) + depth));
      int bytes = word >>> Byte.SIZE & ~(0xFFFFFF >>> (Byte.SIZE * Math.min(BYTES, left)));
      items[i] = RadixSort.item((long) bytes << LENGTH_BITS | left, index);
    }
  }

  @Override
  public boolean isLast(int depth) {
    return false;
  }

  @Override
  public int next(int depth, long digit) {
    return (digit & ((1 << LENGTH_BITS) - 1)) == GOES_ON ? depth + BYTES : END;
  }
}
