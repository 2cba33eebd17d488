package dev.dovetail.format.internal.thrift;

import dev.dovetail.format.io.ByteBuilder;
import shaded.parquet.org.apache.thrift.TBase;

/** Writes Thrift's compact protocol, for structs whose field ids rise in steps below 16. */
final class WireWriter {
  private final ByteBuilder out;
  private int lastId;

  WireWriter(ByteBuilder out) {
    this.out = out;
  }

  private void field(int id, int type) {
    out.addByte((id - lastId) << 4 | type);
    lastId = id;
  }

  void bool(int id, boolean value) {
    field(id, value ? Wire.BOOL : Wire.FALSE);
  }

  void i16(int id, short value) {
    field(id, Wire.I16);
    numberElement(value);
  }

  void i32(int id, int value) {
    field(id, Wire.I32);
    numberElement(value);
  }

  /** Writes 32-bit fields with the ids 1, 2 and so on. */
  void numbers(int... values) {
    for (int i = 0; i < values.length; i++) {
      i32(i + 1, values[i]);
    }
  }

  void i64(int id, long value) {
    field(id, Wire.I64);
    numberElement(value);
  }

  void binary(int id, byte[] value) {
    field(id, Wire.BINARY);
    binaryElement(value);
  }

  /** Writes a struct through its generated class. */
  void struct(int id, TBase<?, ?> value) {
    field(id, Wire.STRUCT);
    Compact.write(value, out);
  }

  /** Starts a field that is a struct, and returns the writer of its fields. */
  WireWriter struct(int id) {
    field(id, Wire.STRUCT);
    return structElement();
  }

  /** Starts a field that is a list, whose elements must follow. */
  void list(int id, int elementType, int size) {
    field(id, Wire.LIST);
    out.addByte(Math.min(size, Wire.LONG_LIST) << 4 | elementType);
    if (size >= Wire.LONG_LIST) {
      out.addVarint(size);
    }
  }

  void boolElement(boolean value) {
    out.addByte(value ? Wire.BOOL : Wire.FALSE);
  }

  void numberElement(long value) {
    out.addZigZag(value);
  }

  void binaryElement(byte[] value) {
    out.addVarint(value.length);
    out.add(value, 0, value.length);
  }

  WireWriter structElement() {
    return new WireWriter(out);
  }

  void end() {
    out.addByte(0);
  }
}
