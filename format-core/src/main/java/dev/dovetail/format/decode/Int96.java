package dev.dovetail.format.decode;

import dev.dovetail.format.io.LittleEndian;

/** The timestamp of Hive, Impala and Spark: nanoseconds of the day, and then the Julian day. */
public final class Int96 {
  private static final long JULIAN_DAY_OF_EPOCH = 2_440_588;
  private static final long MICROS_PER_DAY = 86_400_000_000L;

  private Int96() {}

  /** Since the epoch, rounded down. */
  public static long micros(byte[] bytes, int at) {
    long day = LittleEndian.getInt(bytes, at + Long.BYTES) - JULIAN_DAY_OF_EPOCH;
    return day * MICROS_PER_DAY + Math.floorDiv(LittleEndian.getLong(bytes, at), 1000);
  }
}
