package dev.dovetail.format.schema;

import org.jspecify.annotations.Nullable;

/** What a field's values mean. Converted types are read as, and written beside, these. */
public sealed interface LogicalType {
  /** The types without parameters. {@code NONE} is a field without an annotation. */
  enum Simple implements LogicalType {
    NONE,
    STRING,
    MAP,
    LIST,
    ENUM,
    DATE,
    NULL,
    JSON,
    BSON,
    UUID,
    FLOAT16,
    INTERVAL
  }

  /** The resolution of a time or timestamp. */
  enum Unit {
    MILLIS,
    MICROS,
    NANOS
  }

  record Decimal(int precision, int scale) implements LogicalType {}

  record Time(Unit unit, boolean utc) implements LogicalType {}

  record Timestamp(Unit unit, boolean utc) implements LogicalType {}

  /** Signed integers as wide as their physical type are read as {@link Simple#NONE} instead. */
  record Int(int bits, boolean signed) implements LogicalType {}

  record Variant(@Nullable Byte specificationVersion) implements LogicalType {}

  record Geometry(@Nullable String crs) implements LogicalType {}

  /** The algorithm is the specification's name for it, such as {@code SPHERICAL}. */
  record Geography(@Nullable String crs, @Nullable String algorithm) implements LogicalType {}
}
