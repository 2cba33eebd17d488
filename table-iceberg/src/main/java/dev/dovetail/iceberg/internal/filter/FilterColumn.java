package dev.dovetail.iceberg.internal.filter;

import dev.dovetail.engine.filter.Literal;
import dev.dovetail.engine.filter.Operator;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** SQL's tests of one column, none of which a null passes, as Iceberg expressions. */
record FilterColumn(String name, Type type) {
  private static final long NANOS_PER_DAY = Duration.ofDays(1).toNanos();

  /**
   * Where a constant lies among the values of the column's type.
   *
   * @param equal the values that equal it, in Iceberg's order: none, one, or both zeros
   * @param below if none equals it, the greatest value below it, if there is one
   */
  private record Place(List<Object> equal, @Nullable Object below) {
    static Place at(Object... values) {
      return new Place(List.of(values), null);
    }
  }

  Expression compare(Operator operator, Literal constant) {
    if (operator == Operator.EQUAL || operator == Operator.NOT_EQUAL) {
      return in(List.of(constant), operator == Operator.NOT_EQUAL);
    }
    boolean upwards = operator.holds(1);
    if (isNan(constant)) {
      // SQL engines order NaN above every number.
      return Expressions.or(
          operator.holds(0) ? Expressions.isNaN(name) : Expressions.alwaysFalse(),
          upwards ? Expressions.alwaysFalse() : present(Expressions.notNaN(name)));
    }
    Place place = place(constant);
    Expression range =
        place.equal().isEmpty() ? beyond(place.below(), upwards) : range(operator, place.equal());
    if (!upwards) {
      return present(range);
    }
    // Bounds leave NaN out, so it has to be asked for.
    return isFloating() ? Expressions.or(range, Expressions.isNaN(name)) : range;
  }

  private Expression range(Operator operator, List<Object> equal) {
    Object least = equal.get(0);
    Object greatest = equal.get(equal.size() - 1);
    return switch (operator) {
      case LESS -> Expressions.lessThan(name, least);
      case LESS_OR_EQUAL -> Expressions.lessThanOrEqual(name, greatest);
      case GREATER -> Expressions.greaterThan(name, greatest);
      default -> Expressions.greaterThanOrEqual(name, least);
    };
  }

  private Expression beyond(@Nullable Object below, boolean upwards) {
    if (below == null) {
      return upwards ? Expressions.notNull(name) : Expressions.alwaysFalse();
    }
    return upwards
        ? Expressions.greaterThan(name, below)
        : Expressions.lessThanOrEqual(name, below);
  }

  Expression in(List<Literal> constants, boolean negated) {
    List<Object> values = new ArrayList<>();
    boolean nan = false;
    for (Literal constant : constants) {
      if (isNan(constant)) {
        nan = true;
      } else {
        values.addAll(place(constant).equal());
      }
    }
    if (negated) {
      return present(
          Expressions.and(
              values.isEmpty() ? Expressions.alwaysTrue() : Expressions.notIn(name, values),
              nan ? Expressions.notNaN(name) : Expressions.alwaysTrue()));
    }
    return Expressions.or(
        values.isEmpty() ? Expressions.alwaysFalse() : present(Expressions.in(name, values)),
        nan ? Expressions.isNaN(name) : Expressions.alwaysFalse());
  }

  Expression startsWith(String prefix, boolean negated) {
    if (type.typeId() != Type.TypeID.STRING) {
      throw new IllegalArgumentException("LIKE needs a string column");
    }
    return present(
        negated ? Expressions.notStartsWith(name, prefix) : Expressions.startsWith(name, prefix));
  }

  private Expression present(Expression test) {
    return Expressions.and(Expressions.notNull(name), test);
  }

  private boolean isFloating() {
    return type.typeId() == Type.TypeID.FLOAT || type.typeId() == Type.TypeID.DOUBLE;
  }

  private boolean isNan(Literal constant) {
    return isFloating() && Double.isNaN(constant.asDouble());
  }

  private Place place(Literal constant) {
    return switch (type.typeId()) {
      case BOOLEAN -> Place.at(constant.asBoolean());
      case STRING -> Place.at(constant.asString());
      case UUID -> Place.at(constant.asUuid());
      case BINARY -> Place.at(ByteBuffer.wrap(constant.asBytes()));
      case FIXED -> fixed(constant);
      case FLOAT -> {
        float value = (float) constant.asDouble();
        yield value == 0 ? Place.at(-0f, 0f) : Place.at(value);
      }
      case DOUBLE -> {
        double value = constant.asDouble();
        yield value == 0 ? Place.at(-0d, 0d) : Place.at(value);
      }
      case INTEGER -> whole(constant.asNumber(), 1, Integer.SIZE, BigInteger::intValue);
      case LONG -> whole(constant.asNumber(), 1, Long.SIZE, BigInteger::longValue);
      case DECIMAL -> decimal(constant.asNumber(), (Types.DecimalType) type);
      case DATE -> whole(nanos(constant, false), NANOS_PER_DAY, Integer.SIZE, BigInteger::intValue);
      case TIME ->
          whole(
              BigDecimal.valueOf(constant.asTime().toNanoOfDay()),
              1000,
              Long.SIZE,
              BigInteger::longValue);
      case TIMESTAMP ->
          whole(
              nanos(constant, ((Types.TimestampType) type).shouldAdjustToUTC()),
              1000,
              Long.SIZE,
              BigInteger::longValue);
      case TIMESTAMP_NANO ->
          whole(
              nanos(constant, ((Types.TimestampNanoType) type).shouldAdjustToUTC()),
              1,
              Long.SIZE,
              value -> Expressions.nanos(value.longValue()));
      default -> throw new IllegalArgumentException("only IS NULL and IS NOT NULL can test it");
    };
  }

  private Place fixed(Literal constant) {
    byte[] bytes = constant.asBytes();
    if (bytes.length != ((Types.FixedType) type).length()) {
      throw new IllegalArgumentException(constant + " has " + bytes.length + " bytes");
    }
    return Place.at(ByteBuffer.wrap(bytes));
  }

  private static BigDecimal nanos(Literal constant, boolean zoned) {
    Instant instant = constant.asInstant(zoned);
    return BigDecimal.valueOf(instant.getEpochSecond())
        .movePointRight(9)
        .add(BigDecimal.valueOf(instant.getNano()));
  }

  private static Place decimal(BigDecimal number, Types.DecimalType type) {
    BigInteger most = BigInteger.TEN.pow(type.precision()).subtract(BigInteger.ONE);
    return onGrid(
        number.movePointRight(type.scale()),
        1,
        most.negate(),
        most,
        unscaled -> new BigDecimal(unscaled, type.scale()));
  }

  private static Place whole(
      BigDecimal number, long step, int bits, Function<BigInteger, Object> value) {
    BigInteger limit = BigInteger.ONE.shiftLeft(bits - 1);
    return onGrid(number, step, limit.negate(), limit.subtract(BigInteger.ONE), value);
  }

  /** For a type whose values are the multiples of a step, from the least to the most. */
  private static Place onGrid(
      BigDecimal number,
      long step,
      BigInteger least,
      BigInteger most,
      Function<BigInteger, Object> value) {
    BigDecimal unit = BigDecimal.valueOf(step);
    BigInteger steps = number.divide(unit, 0, RoundingMode.FLOOR).toBigInteger().min(most);
    if (steps.compareTo(least) < 0) {
      return new Place(List.of(), null);
    }
    return new BigDecimal(steps).multiply(unit).compareTo(number) == 0
        ? Place.at(value.apply(steps))
        : new Place(List.of(), value.apply(steps));
  }
}
