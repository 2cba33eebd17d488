package dev.dovetail.format.schema;

/** How a leaf's values are stored. The order is that of the Parquet specification. */
public enum PhysicalType {
  BOOLEAN,
  INT32,
  INT64,
  INT96,
  FLOAT,
  DOUBLE,
  BYTE_ARRAY,
  FIXED_LEN_BYTE_ARRAY
}
