package dev.dovetail.format.internal.encoding;

import dev.dovetail.format.InvalidParquetException;
import dev.dovetail.format.io.Bytes;
import dev.dovetail.format.io.LittleEndian;

/** Steps through the runs of Parquet's hybrid of run-length encoding and bit packing. */
final class HybridRuns {
  final byte[] array;
  private final ByteCursor in;
  private final int width;
  private final int valueBytes;
  private int left;

  /**
   * Whether the current run is bit-packed, starting at {@link #position}, or repeats {@link
   * #value}.
   */
  boolean packed;

  int position;
  int value;

  /** The current run's values, without padding or any beyond the number asked for. */
  int length;

  HybridRuns(Bytes bytes, int width, int count) throws InvalidParquetException {
    if (width > Integer.SIZE) {
      throw new InvalidParquetException("a page has ids of " + width + " bits");
    }
    this.array = bytes.array();
    this.in = new ByteCursor(bytes);
    this.width = width;
    this.valueBytes = (width + 7) >>> 3;
    this.left = count;
  }

  boolean next() throws InvalidParquetException {
    if (left == 0) {
      return false;
    }
    long header = in.readVarint();
    long count = (header >>> 1) & 0xFFFFFFFFL;
    packed = (header & 1) != 0;
    if (packed) {
      length = (int) Math.min(count * 8, left);
      // Some writers leave out the bytes of the last group's padding.
      position = in.take(((long) length * width + 7) >>> 3);
    } else {
      length = (int) Math.min(count, left);
      value =
          (int) (LittleEndian.getInt(array, in.take(valueBytes)) & ((1L << (8 * valueBytes)) - 1));
    }
    left -= length;
    return true;
  }

  int groups() {
    return (length + 7) >>> 3;
  }
}
