package dev.dovetail.format.schema;

import dev.dovetail.format.io.LittleEndian;
import java.util.Arrays;

/** The order in which Parquet's type-defined statistics rank a leaf's values. */
public enum ValueOrder {
  SIGNED_32,
  UNSIGNED_32,
  SIGNED_64,
  UNSIGNED_64,
  FLOAT16,
  FLOAT,
  DOUBLE,
  /** Unsigned and lexicographic; booleans too. */
  BYTES,
  /** Big-endian two's complement of any length. */
  DECIMAL_BYTES,
  /** The type has no order, so it has no bounds. */
  NONE;

  static ValueOrder of(Field.Leaf leaf) {
    LogicalType logical = leaf.logicalType();
    boolean unsigned = logical instanceof LogicalType.Int integer && !integer.signed();
    return switch (leaf.type()) {
      case BOOLEAN -> BYTES;
      case INT32 -> unsigned ? UNSIGNED_32 : SIGNED_32;
      case INT64 -> unsigned ? UNSIGNED_64 : SIGNED_64;
      case INT96 -> NONE;
      case FLOAT -> FLOAT;
      case DOUBLE -> DOUBLE;
      case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> ofBinary(logical, leaf.length());
    };
  }

  private static ValueOrder ofBinary(LogicalType logical, int length) {
    if (logical instanceof LogicalType.Decimal) {
      return DECIMAL_BYTES;
    }
    if (logical == LogicalType.Simple.FLOAT16) {
      return length == 2 ? FLOAT16 : NONE;
    }
    boolean unordered =
        logical == LogicalType.Simple.INTERVAL
            || logical instanceof LogicalType.Geometry
            || logical instanceof LogicalType.Geography;
    return unordered ? NONE : BYTES;
  }

  public boolean isFloating() {
    return this == FLOAT16 || this == FLOAT || this == DOUBLE;
  }

  /** A number that ranks as the value does, with -0.0 below +0.0. Only numeric orders have one. */
  public long key(byte[] bytes, int at) {
    return switch (this) {
      case SIGNED_32 -> LittleEndian.getInt(bytes, at);
      case UNSIGNED_32 -> LittleEndian.getInt(bytes, at) & 0xFFFFFFFFL;
      case SIGNED_64 -> LittleEndian.getLong(bytes, at);
      case UNSIGNED_64 -> LittleEndian.getLong(bytes, at) ^ Long.MIN_VALUE;
      case FLOAT16 -> rankFloat((bytes[at] & 0xFF) | (bytes[at + 1] << 8), Short.MAX_VALUE);
      case FLOAT -> rankFloat(LittleEndian.getInt(bytes, at), Integer.MAX_VALUE);
      case DOUBLE -> rankFloat(LittleEndian.getLong(bytes, at), Long.MAX_VALUE);
      case BYTES, DECIMAL_BYTES, NONE -> throw new UnsupportedOperationException(name());
    };
  }

  /**
   * The index of the first value in a range whose {@link #key} is not strictly between two others,
   * else the range's end. Each common order has its own loop, since few values end it.
   */
  public int nextOutside(long low, long high, byte[] values, int from, int to) {
    int at = from;
    if (this == DOUBLE) {
      while (at < to
          && isBetween(
              low, rankFloat(LittleEndian.getLong(values, at * 8), Long.MAX_VALUE), high)) {
        at++;
      }
    } else if (this == FLOAT) {
      while (at < to
          && isBetween(
              low, rankFloat(LittleEndian.getInt(values, at * 4), Integer.MAX_VALUE), high)) {
        at++;
      }
    } else {
      int width = this == FLOAT16 ? 2 : this == SIGNED_32 || this == UNSIGNED_32 ? 4 : 8;
      while (at < to && isBetween(low, key(values, at * width), high)) {
        at++;
      }
    }
    return at;
  }

  private static boolean isBetween(long low, long key, long high) {
    return key > low && key < high;
  }

  private static long rankFloat(long signExtendedBits, long magnitudeMask) {
    return signExtendedBits ^ ((signExtendedBits >> 63) & magnitudeMask);
  }

  /** Whether the value with this {@link #key} is a NaN: those rank beyond both infinities. */
  public boolean isNaN(long key) {
    long infinity =
        switch (this) {
          case FLOAT16 -> 0x7C00;
          case FLOAT -> 0x7F800000;
          case DOUBLE -> 0x7FF0000000000000L;
          default -> Long.MAX_VALUE;
        };
    return key > infinity || key < ~infinity;
  }

  public int compare(byte[] a, byte[] b) {
    return compare(a, 0, a.length, b, 0, b.length);
  }

  public int compare(byte[] a, int aAt, int aLength, byte[] b, int bAt, int bLength) {
    return switch (this) {
      case BYTES -> Arrays.compareUnsigned(a, aAt, aAt + aLength, b, bAt, bAt + bLength);
      case DECIMAL_BYTES -> compareDecimals(a, aAt, aLength, b, bAt, bLength);
      default -> Long.compare(key(a, aAt), key(b, bAt));
    };
  }

  private static int compareDecimals(
      byte[] a, int aAt, int aLength, byte[] b, int bAt, int bLength) {
    int aSign = aLength == 0 ? 0 : a[aAt] >> 7;
    int bSign = bLength == 0 ? 0 : b[bAt] >> 7;
    if (aSign != bSign) {
      return aSign - bSign;
    }
    for (int left = Math.max(aLength, bLength); left > 0; left--) {
      int aByte = (left > aLength ? aSign : a[aAt + aLength - left]) & 0xFF;
      int bByte = (left > bLength ? bSign : b[bAt + bLength - left]) & 0xFF;
      if (aByte != bByte) {
        return aByte - bByte;
      }
    }
    return 0;
  }
}
