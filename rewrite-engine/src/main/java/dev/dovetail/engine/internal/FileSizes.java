package dev.dovetail.engine.internal;

import dev.dovetail.engine.WriteOptions;

/** When a file ends: near the target size, and inside Iceberg's window of 0.75 to 1.8 times it. */
record FileSizes(long target, long rowGroup) {
  /** About twice what a chunk of one value takes, with its headers, indexes and footer entry. */
  private static final long LEAST_CHUNK = 512;

  /** The limits leave a margin, since the footer's size is only estimated until it is written. */
  private static final double LEAST = 0.8;

  private static final double MOST = 1.7;
  private static final double FULL = 0.9;
  private static final double WITH_REMAINDER = 1.1;

  /** Raises sizes that no row group could meet, and that would end in one row for each. */
  static FileSizes of(WriteOptions options, Input.Kind kind) {
    long least = LEAST_CHUNK * kind.shape().schema().columns().size();
    return new FileSizes(
        Math.max(least, options.targetFileSize()), Math.max(least, options.rowGroupSize()));
  }

  long usualRowGroup() {
    return Math.min(rowGroup, target);
  }

  boolean mayEnd(long size) {
    return size >= LEAST * (double) target;
  }

  /** Whether a file of {@code size} should end rather than take a row group. */
  boolean endsBefore(long size, long added, boolean isLast) {
    boolean absorbs = isLast && size + added <= WITH_REMAINDER * (double) target;
    return mayEnd(size) && !absorbs && Math.abs(size - target) <= Math.abs(size + added - target);
  }

  /** The size of the file that has taken a row group, which may be a new one. */
  long after(long size, long added) {
    return endsBefore(size, added, false) ? added : size + added;
  }

  long most() {
    return (long) (MOST * (double) target);
  }

  /** The bytes that it takes to fill the current file, or the next if this one is full. */
  long room(long size) {
    return size >= FULL * (double) target ? target : target - size;
  }
}
