package dev.dovetail.format.internal.thrift;

import dev.dovetail.format.InvalidParquetException;
import dev.dovetail.format.io.Bytes;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import shaded.parquet.org.apache.thrift.TBase;

/**
 * Reads Thrift's compact protocol field by field. Callers switch on keys, so a field of an
 * unexpected type is skipped, as Thrift would. Nothing is allocated that the bytes at hand do not
 * justify.
 */
final class WireReader {
  private static final int DEEPEST_SKIP = 64;

  private final byte[] array;
  private final int start;
  private final int end;
  private final String what;
  private int position;
  private int type;
  private boolean cutShort;

  WireReader(Bytes bytes, String what) {
    this.array = bytes.array();
    this.start = bytes.offset();
    this.end = bytes.end();
    this.what = what;
    this.position = start;
  }

  int consumed() {
    return position - start;
  }

  /** Whether the last failure was for want of bytes. */
  boolean wasCutShort() {
    return cutShort;
  }

  Bytes rest() {
    return new Bytes(array, position, end - position);
  }

  /** The key of a struct's next field, or 0 at its end. Pass the key before, or 0 at its start. */
  int next(int previous) throws InvalidParquetException {
    int head = array[take(1)];
    type = head & 15;
    if (type == 0) {
      return 0;
    }
    int delta = (head >>> 4) & 15;
    int id = delta == 0 ? (short) i32() : (short) ((previous >> 4) + delta);
    return id << 4 | (type == Wire.FALSE ? Wire.BOOL : type);
  }

  /** The value of the boolean field that was just reached. */
  boolean bool() {
    return type == Wire.BOOL;
  }

  boolean boolElement() throws InvalidParquetException {
    return array[take(1)] == Wire.BOOL;
  }

  int i32() throws InvalidParquetException {
    int value = (int) varint();
    return (value >>> 1) ^ -(value & 1);
  }

  long i64() throws InvalidParquetException {
    long value = varint();
    return (value >>> 1) ^ -(value & 1);
  }

  /** A copy, so that a bound does not keep the whole file in memory. */
  byte[] binary() throws InvalidParquetException {
    int from = take(varint());
    return Arrays.copyOfRange(array, from, position);
  }

  String string() throws InvalidParquetException {
    int from = take(varint());
    return LosslessText.decode(ByteBuffer.wrap(array, from, position - from));
  }

  /** Starts on a list, and returns its size. */
  int list() throws InvalidParquetException {
    int head = array[take(1)];
    type = head & 15;
    int size = (head >>> 4) & 15;
    return elements(size == Wire.LONG_LIST ? varint() : size);
  }

  private int elements(long count) throws InvalidParquetException {
    position = take(count);
    return (int) count;
  }

  List<Long> longs() throws InvalidParquetException {
    Long[] values = new Long[list()];
    for (int i = 0; i < values.length; i++) {
      values[i] = i64();
    }
    return List.of(values);
  }

  /** Reads a struct through its generated class. */
  <T extends TBase<?, ?>> T struct(T empty) throws InvalidParquetException {
    take(Compact.read(empty, rest(), what));
    return empty;
  }

  /** Passes the value of the field that was just reached. */
  void skip() throws InvalidParquetException {
    skipField(0);
  }

  private void skipField(int depth) throws InvalidParquetException {
    if (type > Wire.FALSE) {
      skipValue(type, depth);
    }
  }

  private void skipValue(int kind, int depth) throws InvalidParquetException {
    switch (depth > DEEPEST_SKIP ? 0 : kind) {
      case Wire.BOOL, Wire.FALSE, Wire.BYTE -> take(1);
      case Wire.I16, Wire.I32, Wire.I64 -> varint();
      case Wire.DOUBLE -> take(8);
      case Wire.UUID -> take(16);
      case Wire.BINARY -> take(varint());
      case Wire.LIST, Wire.SET -> {
        for (int left = list(), element = type; left > 0; left--) {
          skipValue(element, depth + 1);
        }
      }
      case Wire.MAP -> {
        for (int left = elements(varint()), kinds = left == 0 ? 0 : array[take(1)];
            left > 0;
            left--) {
          skipValue((kinds >>> 4) & 15, depth + 1);
          skipValue(kinds & 15, depth + 1);
        }
      }
      case Wire.STRUCT -> {
        for (int key = next(0); key != 0; key = next(key)) {
          skipField(depth + 1);
        }
      }
      default -> throw damaged();
    }
  }

  private long varint() throws InvalidParquetException {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      int next = array[take(1)];
      value |= (long) (next & 0x7F) << shift;
      if (next >= 0) {
        return value;
      }
    }
    throw damaged();
  }

  /** Passes {@code count} bytes, and returns where they start. */
  int take(long count) throws InvalidParquetException {
    if (count < 0 || count > end - position) {
      cutShort = true;
      throw damaged();
    }
    position += (int) count;
    return position - (int) count;
  }

  /** Fails if a required field was absent, or held a number that stands for nothing. */
  <T> T require(@Nullable T value) throws InvalidParquetException {
    if (value == null) {
      throw damaged();
    }
    return value;
  }

  InvalidParquetException damaged() {
    return new InvalidParquetException(what + " is damaged");
  }
}
