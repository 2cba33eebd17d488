package dev.dovetail.format.internal.encoding;

import dev.dovetail.format.InvalidParquetException;
import dev.dovetail.format.io.Bytes;

/** A position in a page's bytes, which refuses to pass their end. */
final class ByteCursor {
  final byte[] array;
  private final int end;
  private int position;

  ByteCursor(Bytes bytes) {
    array = bytes.array();
    position = bytes.offset();
    end = bytes.end();
  }

  int remaining() {
    return end - position;
  }

  Bytes rest() {
    return new Bytes(array, position, end - position);
  }

  /** Passes {@code count} bytes, and returns where they start. */
  int take(long count) throws InvalidParquetException {
    if (count < 0 || count > end - position) {
      throw new InvalidParquetException("a page's encoded data ends early");
    }
    int start = position;
    position += (int) count;
    return start;
  }

  int readByte() throws InvalidParquetException {
    return array[take(1)] & 0xFF;
  }

  long readVarint() throws InvalidParquetException {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      int next = readByte();
      value |= (long) (next & 0x7F) << shift;
      if (next < 0x80) {
        return value;
      }
    }
    throw new InvalidParquetException("a page holds a number of more than 64 bits");
  }

  long readZigZag() throws InvalidParquetException {
    long value = readVarint();
    return (value >>> 1) ^ -(value & 1);
  }
}
