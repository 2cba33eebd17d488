package dev.dovetail.format.write;

import dev.dovetail.format.io.LittleEndian;
import dev.dovetail.format.values.Values;
import java.util.Arrays;

/**
 * Estimates how many 4- or 8-byte values are distinct, by linear counting in a bitmap that stays in
 * the processor's nearest cache. For one thread.
 */
final class DistinctCounter {
  // Some Arm cores take three times as long to multiply 64 bits as 32.
  private static final int MIX = 0x9E3779B9;
  private static final int HIGH_MIX = 0x85EBCA6B;
  private static final int BITS = 18;

  private final long[] seen = new long[1 << (BITS - 6)];

  /** A number that the distinct values almost surely reach. */
  double atLeast(Values values) {
    Arrays.fill(seen, 0);
    byte[] array = values.array();
    int count = values.size();
    if (values.width() == Integer.BYTES) {
      for (int i = 0; i < count; i++) {
        mark(seen, LittleEndian.getInt(array, i * 4) * MIX);
      }
    } else {
      for (int i = 0; i < count; i++) {
        long value = LittleEndian.getLong(array, i * 8);
        mark(seen, (int) value * MIX + (int) (value >>> 32) * HIGH_MIX);
      }
    }
    int marked = 0;
    for (long word : seen) {
      marked += Long.bitCount(word);
    }
    double size = 1 << BITS;
    // Up to half full, the standard error is below 0.2%.
    double estimate = -size * Math.log1p(-Math.min(0.5, marked / size));
    return Math.min(values.size(), 0.99 * estimate);
  }

  private static void mark(long[] seen, int product) {
    int bit = ((product ^ (product >>> 16)) * MIX) >>> -BITS;
    seen[bit >>> 6] |= 1L << bit;
  }
}
