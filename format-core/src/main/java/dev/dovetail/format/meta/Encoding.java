package dev.dovetail.format.meta;

import dev.dovetail.format.schema.PhysicalType;

/** Parquet's encodings of values and levels. */
public enum Encoding {
  PLAIN,
  PLAIN_DICTIONARY,
  RLE,
  BIT_PACKED,
  DELTA_BINARY_PACKED,
  DELTA_LENGTH_BYTE_ARRAY,
  DELTA_BYTE_ARRAY,
  RLE_DICTIONARY,
  BYTE_STREAM_SPLIT;

  /** Whether a data page in this encoding holds dictionary ids. */
  public boolean usesDictionary() {
    return this == PLAIN_DICTIONARY || this == RLE_DICTIONARY;
  }

  /** Whether the specification defines this encoding for values of a type. */
  public boolean appliesTo(PhysicalType type) {
    return switch (this) {
      case PLAIN, PLAIN_DICTIONARY, RLE_DICTIONARY -> true;
      case RLE -> type == PhysicalType.BOOLEAN;
      case BIT_PACKED -> false;
      case DELTA_BINARY_PACKED -> type == PhysicalType.INT32 || type == PhysicalType.INT64;
      case DELTA_LENGTH_BYTE_ARRAY -> type == PhysicalType.BYTE_ARRAY;
      case DELTA_BYTE_ARRAY ->
          type == PhysicalType.BYTE_ARRAY || type == PhysicalType.FIXED_LEN_BYTE_ARRAY;
      case BYTE_STREAM_SPLIT ->
          type != PhysicalType.BOOLEAN
              && type != PhysicalType.INT96
              && type != PhysicalType.BYTE_ARRAY;
    };
  }
}
