package dev.dovetail.sort;

import dev.dovetail.format.io.LittleEndian;
import dev.dovetail.format.schema.ValueOrder;
import dev.dovetail.format.values.Values;
import java.util.function.IntToLongFunction;

/** Brings values of every type into one of two orders: of signed numbers, or of unsigned bytes. */
final class Normalization {
  private static final long NANOS_PER_DAY = 86_400_000_000_000L;

  private Normalization() {}

  /** For values of at most 8 bytes. All NaNs are equal and above infinity, as in Java and Spark. */
  static IntToLongFunction numbers(Values values, ValueOrder order) {
    byte[] array = values.array();
    int width = values.width();
    int unusedBits = Long.SIZE - Byte.SIZE * width;
    return switch (order) {
      case SIGNED_32 -> i -> LittleEndian.getInt(array, i * 4);
      case SIGNED_64, UNSIGNED_32, UNSIGNED_64 -> i -> order.key(array, i * width);
      case FLOAT16, FLOAT, DOUBLE ->
          i -> {
            long key = order.key(array, i * width);
            return order.isNaN(key) ? Long.MAX_VALUE >>> unusedBits : key;
          };
      case BYTES -> i -> (bigEndian(array, i * width) >>> unusedBits) ^ Long.MIN_VALUE;
      case DECIMAL_BYTES -> i -> bigEndian(array, i * width) >> unusedBits;
      case NONE -> throw new IllegalArgumentException("the values have no order");
    };
  }

  private static long bigEndian(byte[] array, int at) {
    return Long.reverseBytes(LittleEndian.getLong(array, at));
  }

  /** For the others, of which those without an order are INT96 timestamps. */
  static Values bytes(Values values, ValueOrder order) {
    if (order == ValueOrder.BYTES) {
      return values;
    }
    Values out = new Values().reset(values.width());
    for (int i = 0; i < values.size(); i++) {
      if (order == ValueOrder.NONE) {
        addTimestamp(values.array(), values.offset(i), out);
      } else if (values.width() == 0) {
        addDecimal(values.array(), values.offset(i), values.length(i), out);
      } else {
        out.addAll(values, i, i + 1);
        out.array()[out.offset(i)] ^= Byte.MIN_VALUE;
      }
    }
    return out;
  }

  /** Some writers let the time of day be negative, or run over. */
  private static void addTimestamp(byte[] array, int at, Values out) {
    long nanos = LittleEndian.getLong(array, at);
    int day =
        LittleEndian.getInt(array, at + Long.BYTES) + (int) Math.floorDiv(nanos, NANOS_PER_DAY);
    int to = out.extendByOne(Integer.BYTES + Long.BYTES);
    LittleEndian.putInt(out.array(), to, Integer.reverseBytes(day ^ Integer.MIN_VALUE));
    LittleEndian.putLong(
        out.array(), to + Integer.BYTES, Long.reverseBytes(Math.floorMod(nanos, NANOS_PER_DAY)));
  }

  /** The sign and the number of bytes that are more than padding, and then those bytes. */
  private static void addDecimal(byte[] array, int offset, int length, Values out) {
    int sign = length == 0 ? 0 : array[offset] >> 7;
    int skipped = 0;
    while (skipped < length && array[offset + skipped] == sign) {
      skipped++;
    }
    int digits = length - skipped;
    int to = out.extendByOne(Integer.BYTES + digits);
    LittleEndian.putInt(out.array(), to, Integer.reverseBytes(digits ^ sign ^ Integer.MIN_VALUE));
    System.arraycopy(array, offset + skipped, out.array(), to + Integer.BYTES, digits);
  }
}
