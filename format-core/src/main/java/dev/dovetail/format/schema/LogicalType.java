package dev.dovetail.format.schema;

import java.util.Objects;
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

  /**
   * A time of day.
   *
   * @param convertedOnly as for a {@link Timestamp}
   */
  record Time(Unit unit, boolean utc, boolean convertedOnly) implements LogicalType {
    public Time(Unit unit, boolean utc) {
      this(unit, utc, false);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Time that && unit == that.unit && utc == that.utc;
    }

    @Override
    public int hashCode() {
      return Objects.hash(unit, utc);
    }
  }

  /**
   * A point in time or, if not in UTC, a date and time.
   *
   * @param convertedOnly whether it is stored as a converted type alone. That means the same, and
   *     equality ignores it, but it is kept: DuckDB shows such a column without a time zone
   */
  record Timestamp(Unit unit, boolean utc, boolean convertedOnly) implements LogicalType {
    public Timestamp(Unit unit, boolean utc) {
      this(unit, utc, false);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Timestamp that && unit == that.unit && utc == that.utc;
    }

    @Override
    public int hashCode() {
      return Objects.hash(unit, utc);
    }
  }

  /** Signed integers as wide as their physical type are read as {@link Simple#NONE} instead. */
  record Int(int bits, boolean signed) implements LogicalType {}

  record Variant(@Nullable Byte specificationVersion) implements LogicalType {}

  record Geometry(@Nullable String crs) implements LogicalType {}

  /** The algorithm is the specification's name for it, such as {@code SPHERICAL}. */
  record Geography(@Nullable String crs, @Nullable String algorithm) implements LogicalType {}
}
