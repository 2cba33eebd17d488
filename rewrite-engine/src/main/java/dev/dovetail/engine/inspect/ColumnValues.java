package dev.dovetail.engine.inspect;

import dev.dovetail.engine.filter.Literal;
import dev.dovetail.engine.inspect.Overlap.Range;
import dev.dovetail.format.io.LittleEndian;
import dev.dovetail.format.meta.Bounds;
import dev.dovetail.format.meta.ChunkMetadata;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.schema.LogicalType;
import dev.dovetail.format.schema.PhysicalType;
import dev.dovetail.format.schema.ValueOrder;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Turns a column's stored values, and the constants that it is compared with, into scalars. */
final class ColumnValues {
  private final Column column;
  private final LogicalType type;

  /** What a stored 1 stands for. */
  private final BigDecimal unit;

  ColumnValues(Column column) {
    this.column = column;
    this.type = column.leaf().logicalType();
    this.unit = unit(type);
  }

  private static BigDecimal unit(LogicalType type) {
    if (type instanceof LogicalType.Decimal decimal) {
      return BigDecimal.valueOf(1, decimal.scale());
    }
    if (type instanceof LogicalType.Timestamp stamp) {
      return nanos(stamp.unit());
    }
    if (type instanceof LogicalType.Time time) {
      return nanos(time.unit());
    }
    return BigDecimal.valueOf(type == LogicalType.Simple.DATE ? Duration.ofDays(1).toNanos() : 1);
  }

  private static BigDecimal nanos(LogicalType.Unit unit) {
    return BigDecimal.valueOf(
        switch (unit) {
          case MILLIS -> 1_000_000;
          case MICROS -> 1_000;
          case NANOS -> 1;
        });
  }

  /** Readers prune neither by types without an order nor, mostly, by FLOAT16. */
  boolean isOrdered() {
    return column.order() != ValueOrder.NONE && column.order() != ValueOrder.FLOAT16;
  }

  /** A chunk's bounds. A reader takes the writer's word, even where a rewrite would not. */
  Range<Scalar> range(ChunkMetadata chunk) {
    Bounds bounds = chunk.statistics().bounds();
    boolean inWrongOrder =
        bounds != null
            && chunk.deprecatedBounds()
            && !column.signedOrderIsRight()
            && !Arrays.equals(bounds.min(), bounds.max());
    return range(inWrongOrder ? null : bounds);
  }

  Range<Scalar> range(@Nullable Bounds bounds) {
    if (bounds != null && isWhole(bounds.min()) && isWhole(bounds.max())) {
      Scalar lower = of(bounds.min());
      Scalar upper = of(bounds.max());
      if (Scalar.compare(lower, upper) <= 0 && !isNan(upper)) {
        return new Range<>(lower, upper);
      }
    }
    return new Range<>(null, null);
  }

  static boolean isNan(Scalar value) {
    return value instanceof Scalar.Real real && Double.isNaN(real.value());
  }

  private boolean isWhole(byte[] bound) {
    return isOrdered()
        && (column.order() == ValueOrder.BYTES
            || (column.width() == 0 ? bound.length > 0 : bound.length == column.width()));
  }

  Scalar of(byte[] plain) {
    return switch (column.order()) {
      case FLOAT -> new Scalar.Real(Float.intBitsToFloat(LittleEndian.getInt(plain, 0)));
      case DOUBLE -> new Scalar.Real(Double.longBitsToDouble(LittleEndian.getLong(plain, 0)));
      case SIGNED_32, UNSIGNED_32, SIGNED_64 ->
          units(BigDecimal.valueOf(column.order().key(plain, 0)));
      case UNSIGNED_64 ->
          units(new BigDecimal(Long.toUnsignedString(LittleEndian.getLong(plain, 0))));
      case DECIMAL_BYTES ->
          units(plain.length == 0 ? BigDecimal.ZERO : new BigDecimal(new BigInteger(plain)));
      case BYTES, FLOAT16, NONE -> new Scalar.Binary(plain);
    };
  }

  private Scalar units(BigDecimal count) {
    return new Scalar.Exact(count.multiply(unit));
  }

  /**
   * Reads a constant as a value of an ordered column.
   *
   * @throws IllegalArgumentException if it is of another type
   */
  Scalar of(Literal constant) {
    return switch (column.order()) {
      case FLOAT -> new Scalar.Real((float) constant.asDouble());
      case DOUBLE -> new Scalar.Real(constant.asDouble());
      case BYTES -> new Scalar.Binary(bytes(constant));
      default -> number(constant);
    };
  }

  private byte[] bytes(Literal constant) {
    if (column.type() == PhysicalType.BOOLEAN) {
      return new byte[] {(byte) (constant.asBoolean() ? 1 : 0)};
    }
    if (type != LogicalType.Simple.UUID) {
      return constant.asBytes();
    }
    return HexFormat.of().parseHex(constant.asUuid().toString().replace("-", ""));
  }

  private Scalar number(Literal constant) {
    if (type instanceof LogicalType.Timestamp stamp) {
      return of(constant.asInstant(stamp.utc()));
    }
    if (type instanceof LogicalType.Time) {
      return new Scalar.Exact(BigDecimal.valueOf(constant.asTime().toNanoOfDay()));
    }
    return type == LogicalType.Simple.DATE
        ? of(constant.asInstant(false))
        : new Scalar.Exact(constant.asNumber());
  }

  static Scalar of(Instant instant) {
    return new Scalar.Exact(
        BigDecimal.valueOf(instant.getEpochSecond(), -9)
            .add(BigDecimal.valueOf(instant.getNano())));
  }

  /** The bytes by which a bloom filter knows a value; null if there is no single such form. */
  byte @Nullable [] plain(Scalar value) {
    if (value instanceof Scalar.Binary binary) {
      return binary.value();
    }
    if (value instanceof Scalar.Real real) {
      return real.value() == 0 || isNan(real)
          ? null
          : littleEndian(
              column.order() == ValueOrder.FLOAT
                  ? Float.floatToIntBits((float) real.value())
                  : Double.doubleToLongBits(real.value()));
    }
    BigInteger count = ((Scalar.Exact) value).value().divideToIntegralValue(unit).toBigInteger();
    if (column.order() != ValueOrder.DECIMAL_BYTES) {
      return littleEndian(count.longValue());
    }
    byte[] bigEndian = new byte[column.width()];
    for (int i = 0; i < bigEndian.length; i++) {
      bigEndian[i] = count.shiftRight(Byte.SIZE * (bigEndian.length - 1 - i)).byteValue();
    }
    return column.width() == 0 ? null : bigEndian;
  }

  private byte[] littleEndian(long bits) {
    byte[] bytes = new byte[Long.BYTES];
    LittleEndian.putLong(bytes, 0, bits);
    return Arrays.copyOf(bytes, column.width());
  }
}
