package dev.dovetail.sort;

import dev.dovetail.format.order.Parallelism;
import dev.dovetail.format.order.Shares;
import dev.dovetail.format.values.IntegerRange;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The bits in which the numbers of several keys differ. */
final class NumberDigits implements Digits {
  /**
   * Some bits of a number less its key's least.
   *
   * @param offset is added to them, to leave room for nulls that come first
   */
  private record Digit(
      NumberKey key, long least, int shift, long mask, int offset, long ofNull, int bits) {}

  private final List<Digit> digits = new ArrayList<>();

  NumberDigits(List<NumberKey> keys, Parallelism parallelism) {
    for (NumberKey key : keys) {
      IntegerRange range = range(key, parallelism);
      if (range.min() <= range.max()) {
        add(key, range.min(), range.max() - range.min());
      }
    }
  }

  private static IntegerRange range(NumberKey key, Parallelism parallelism) {
    Shares shares = new Shares(0, key.rowCount(), parallelism);
    IntegerRange[] ranges = new IntegerRange[shares.count()];
    shares.run(
        (share, from, to) -> {
          long min = Long.MAX_VALUE;
          long max = Long.MIN_VALUE;
          for (int row = from; row < to; row++) {
            long value = key.value(row);
            if ((value < min || value > max) && !key.isNull(row)) {
              min = Math.min(min, value);
              max = Math.max(max, value);
            }
          }
          ranges[share] = new IntegerRange(min, max);
        });
    return Arrays.stream(ranges).reduce(IntegerRange::union).orElseThrow();
  }

  private void add(NumberKey key, long least, long span) {
    Nulls nulls = key.nulls();
    int room = nulls == null ? 0 : 1;
    int shift = Math.max(0, bitsOf(span) - (Integer.SIZE - room));
    long greatest = (span >>> shift) + room;
    if (greatest > 0) {
      boolean nullsLast = nulls != null && !nulls.first();
      digits.add(
          new Digit(
              key,
              least,
              shift,
              -1,
              nullsLast ? 0 : room,
              nullsLast ? greatest : 0,
              bitsOf(greatest)));
    }
    while (shift > 0) {
      int bits = Math.min(Integer.SIZE, shift);
      shift -= bits;
      digits.add(new Digit(key, least, shift, (1L << bits) - 1, 0, 0, bits));
    }
  }

  private static int bitsOf(long unsigned) {
    return Long.SIZE - Long.numberOfLeadingZeros(unsigned);
  }

  @Override
  public int start() {
    return digits.isEmpty() ? END : 0;
  }

  @Override
  public int bits(int depth) {
    return digits.get(depth).bits;
  }

  @Override
  public void load(long[] items, int from, int to, int depth) {
    Digit digit = digits.get(depth);
    NumberKey key = digit.key;
    for (int i = from; i < to; i++) {
      int row = RadixSort.index(items[i]);
      long bits = ((key.value(row) - digit.least) >>> digit.shift & digit.mask) + digit.offset;
      items[i] = RadixSort.item(key.isNull(row) ? digit.ofNull : bits, row);
    }
  }

  @Override
  public boolean isLast(int depth) {
    return depth == digits.size() - 1;
  }

  @Override
  public int next(int depth, long digit) {
    return isLast(depth) ? END : depth + 1;
  }
}
