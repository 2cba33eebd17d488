package dev.dovetail.format.write;

import dev.dovetail.format.io.LittleEndian;
import dev.dovetail.format.values.Values;
import java.util.Arrays;

/**
 * Estimates how many 4- or 8-byte values are distinct, by linear counting in a bitmap that stays in
 * the processor's nearest cache. For one thread.
 */
final class DistinctCounter {
  private static final long MIX = 0x9E3779B97F4A7C15L;
  private static final int BITS = 18;

  private final long[] seen = new long[1 << (BITS - 6)];

  /** A number that the distinct values almost surely reach. */
  double atLeast(Values values) {
    Arrays.fill(seen, 0);
    byte[] array = values.array();
    int width = values.width();
    long mask = -1L >>> (Long.SIZE - Byte.SIZE * width);
    for (int i = 0; i < values.size(); i++) {
      long product = (LittleEndian.getLong(array, i * width) & mask) * MIX;
      int bit = (int) (((product ^ (product >>> 32)) * MIX) >>> -BITS);
      seen[bit >>> 6] |= 1L << bit;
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
}
