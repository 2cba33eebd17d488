package dev.dovetail.contract.internal.data;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.Float16LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntervalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.JsonLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;

/** Draws values that are valid for one type, with its extremes and oddities often among them. */
final class RandomValue {
  private static final String LAST_CHARACTER = Character.toString(Character.MAX_CODE_POINT);
  private static final List<String> LETTERS =
      List.of(
          "a", "b", "z", "0", " ", "é", "日", "\u007f", "\ud7ff", "\uffff", "😀", LAST_CHARACTER);

  private final Dice dice;
  private final PrimitiveType type;
  private final boolean withNaN;

  RandomValue(Dice dice, PrimitiveType type) {
    this.dice = dice;
    this.type = type;
    // One NaN takes a chunk's bounds away, so most columns go without.
    withNaN = dice.oneIn(3);
  }

  Binary next() {
    while (true) {
      Binary value = PlainValues.encode(draw());
      if (withNaN || !PlainValues.isNaN(type, value)) {
        return value;
      }
    }
  }

  private Object draw() {
    LogicalTypeAnnotation logical = type.getLogicalTypeAnnotation();
    if (logical instanceof DecimalLogicalTypeAnnotation decimal) {
      return decimal(decimal.getPrecision());
    }
    return switch (type.getPrimitiveTypeName()) {
      case BOOLEAN -> dice.oneIn(2);
      case INT32 -> (int) integer(logical, 32);
      case INT64 -> integer(logical, 64);
      case INT96 ->
          littleEndian(12)
              .putLong(dice.between(0, 86_399_999_999_999L))
              .putInt((int) dice.between(2_000_000, 3_000_000))
              .array();
      case FLOAT -> (int) floatBits(32, 23);
      case DOUBLE -> floatBits(64, 52);
      case FIXED_LEN_BYTE_ARRAY -> fixed(logical);
      case BINARY ->
          logical == null
              ? bytes(length())
              : logical instanceof JsonLogicalTypeAnnotation ? '"' + text() + '"' : text();
    };
  }

  private long integer(@Nullable LogicalTypeAnnotation logical, int physicalBits) {
    if (logical instanceof TimeLogicalTypeAnnotation) {
      return dice.between(0, 86_399_999);
    } else if (logical instanceof DateLogicalTypeAnnotation) {
      return dice.between(-700_000, 2_900_000);
    } else if (logical instanceof TimestampLogicalTypeAnnotation) {
      return dice.between(-(1L << 45), 1L << 45);
    } else if (logical instanceof IntLogicalTypeAnnotation integer) {
      long value = signed(integer.getBitWidth());
      return integer.isSigned() ? value : value & (-1L >>> (64 - integer.getBitWidth()));
    }
    return signed(physicalBits);
  }

  private long signed(int bits) {
    long any =
        dice.oneIn(8)
            ? dice.oneOf(Long.MIN_VALUE, Long.MAX_VALUE, 0L, -1L)
            : dice.anyLong() >> dice.below(bits);
    return any >> (64 - bits);
  }

  private long floatBits(int bits, int fractionBits) {
    long sign = dice.oneIn(2) ? 1L << (bits - 1) : 0;
    long fraction = (1L << fractionBits) - 1;
    long infinity = ((1L << (bits - 1)) - 1) & ~fraction;
    long nan = infinity | (dice.anyLong() & fraction) | 1;
    return sign
        | (dice.oneIn(4)
            ? dice.oneOf(0L, 0L, 1L, infinity, infinity - 1, nan, nan)
            : dice.anyLong() >>> (65 - bits));
  }

  private Object decimal(int precision) {
    BigInteger limit = BigInteger.TEN.pow(precision);
    BigInteger size =
        dice.oneIn(10)
            ? limit.subtract(BigInteger.ONE)
            : new BigInteger(1, dice.bytes(dice.below(17))).mod(limit);
    BigInteger value = dice.oneIn(2) ? size.negate() : size;
    byte[] shortest = value.toByteArray();
    return switch (type.getPrimitiveTypeName()) {
      case INT32 -> value.intValueExact();
      case INT64 -> value.longValueExact();
      case BINARY -> shortest;
      default -> {
        byte[] padded = new byte[type.getTypeLength()];
        Arrays.fill(padded, (byte) (value.signum() < 0 ? -1 : 0));
        System.arraycopy(shortest, 0, padded, padded.length - shortest.length, shortest.length);
        yield padded;
      }
    };
  }

  private byte[] fixed(@Nullable LogicalTypeAnnotation logical) {
    if (logical instanceof Float16LogicalTypeAnnotation) {
      return littleEndian(2).putShort((short) floatBits(16, 10)).array();
    } else if (logical instanceof IntervalLogicalTypeAnnotation) {
      return littleEndian(12)
          .putInt(dice.below(1000))
          .putInt(dice.below(1000))
          .putInt(dice.below(1 << 30))
          .array();
    }
    return bytes(type.getTypeLength());
  }

  private int length() {
    return dice.oneIn(300) ? 5000 : dice.oneIn(12) ? 60 + dice.below(80) : dice.below(12);
  }

  /** Runs of 0xff, like runs of the last character, cannot be rounded up when a bound is cut. */
  private byte[] bytes(int length) {
    byte[] bytes = dice.bytes(length);
    if (dice.oneIn(8)) {
      Arrays.fill(bytes, 0, dice.below(length + 1), dice.oneOf((byte) 0, (byte) 0xff));
    }
    return bytes;
  }

  private String text() {
    int length = length();
    StringBuilder text = new StringBuilder();
    if (dice.oneIn(8)) {
      text.append(dice.oneOf("a", LAST_CHARACTER).repeat(length));
    }
    while (text.length() < length) {
      text.append(dice.from(LETTERS));
    }
    return text.toString();
  }

  private static ByteBuffer littleEndian(int size) {
    return ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
  }
}
