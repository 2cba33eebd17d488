package dev.dovetail.format.internal.thrift;

/**
 * The types of Thrift's compact protocol. A field's key is its id, shifted by four bits, and its
 * type.
 */
final class Wire {
  /** Also stands for {@link #FALSE} in a key. */
  static final int BOOL = 1;

  static final int FALSE = 2;
  static final int BYTE = 3;
  static final int I16 = 4;
  static final int I32 = 5;
  static final int I64 = 6;
  static final int DOUBLE = 7;
  static final int BINARY = 8;
  static final int LIST = 9;
  static final int SET = 10;
  static final int MAP = 11;
  static final int STRUCT = 12;
  static final int UUID = 13;

  /** In a list's first byte, says that the size follows. */
  static final int LONG_LIST = 15;

  private Wire() {}
}
