package dev.dovetail.format.meta;

import dev.dovetail.format.schema.ValueOrder;

/** The least and greatest value, as plain bytes without a length. The arrays are never changed. */
public record Bounds(byte[] min, byte[] max, Exactness minExactness, Exactness maxExactness) {

  /** Whether a bound is one of the values, or only a limit on them. */
  public enum Exactness {
    EXACT,
    INEXACT,
    UNSTATED
  }

  /** Each side keeps the exactness of the bound that won it. */
  Bounds union(Bounds other, ValueOrder order) {
    int low = order.compare(min, other.min);
    int high = order.compare(max, other.max);
    Bounds least = low < 0 || (low == 0 && minExactness == Exactness.EXACT) ? this : other;
    Bounds most = high > 0 || (high == 0 && maxExactness == Exactness.EXACT) ? this : other;
    return new Bounds(least.min, most.max, least.minExactness, most.maxExactness);
  }

  /** For floats, turns a zero minimum into -0.0 and a zero maximum into +0.0, as Parquet asks. */
  public Bounds withZerosWidened(ValueOrder order) {
    if (!order.isFloating()) {
      return this;
    }
    byte[] low = min;
    if (order.key(min, 0) == 0) {
      low = new byte[min.length];
      low[low.length - 1] = Byte.MIN_VALUE;
    }
    byte[] high = order.key(max, 0) == -1 ? new byte[max.length] : max;
    return new Bounds(low, high, minExactness, maxExactness);
  }

  /** Iceberg's Java reader compares a UUID's halves as signed, so such bounds would hide rows. */
  public boolean uuidChangesSign() {
    return Math.min(min.length, max.length) <= Long.BYTES
        || (min[0] ^ max[0]) < 0
        || (min[Long.BYTES] ^ max[Long.BYTES]) < 0;
  }
}
