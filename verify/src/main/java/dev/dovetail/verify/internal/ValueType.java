package dev.dovetail.verify.internal;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HexFormat;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UnknownLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/**
 * What a leaf's values mean.
 *
 * @param name equal names mean equal types, however they are stored
 * @param family types of one family have comparable values, and may widen to each other
 * @param width bits, or a decimal's digits
 * @param origin traits of the writer that change values only under some readers' settings
 */
record ValueType(
    String name, String family, int width, boolean unsigned, String origin, Storage storage) {
  private static final String ALWAYS_NULL = "null";
  private static final int BYTES_SHOWN = 40;

  /** How a stored value becomes the number or the bytes that are compared. */
  enum Storage {
    BOOLEAN,
    INT,
    UNSIGNED_INT,
    LONG,
    FLOAT,
    DOUBLE,
    BYTES,
    DECIMAL_BYTES
  }

  static ValueType of(PrimitiveType type, Calendar calendar) {
    LogicalTypeAnnotation logical = type.getLogicalTypeAnnotation();
    PrimitiveTypeName physical = type.getPrimitiveTypeName();
    Storage storage =
        switch (physical) {
          case BOOLEAN -> Storage.BOOLEAN;
          case INT32 -> Storage.INT;
          case INT64 -> Storage.LONG;
          case FLOAT -> Storage.FLOAT;
          case DOUBLE -> Storage.DOUBLE;
          case BINARY, FIXED_LEN_BYTE_ARRAY, INT96 -> Storage.BYTES;
        };
    String bySpark =
        calendar.bySpark() ? "with Spark's version key" : "without Spark's version key";
    if (logical instanceof DecimalLogicalTypeAnnotation decimal) {
      return new ValueType(
          logical.toString(),
          "DECIMAL " + decimal.getScale(),
          decimal.getPrecision(),
          false,
          "",
          storage == Storage.BYTES ? Storage.DECIMAL_BYTES : storage);
    } else if (logical instanceof IntLogicalTypeAnnotation integer) {
      return integer(integer.getBitWidth(), !integer.isSigned(), storage);
    } else if (logical instanceof DateLogicalTypeAnnotation
        || logical instanceof TimestampLogicalTypeAnnotation) {
      return alone(logical + calendar.dates(), bySpark, storage);
    } else if (logical instanceof UnknownLogicalTypeAnnotation) {
      return alone(ALWAYS_NULL, "", storage);
    } else if (logical != null) {
      return alone(logical.toString(), "", storage);
    }
    return switch (physical) {
      case INT32 -> integer(Integer.SIZE, false, storage);
      case INT64 -> integer(Long.SIZE, false, storage);
      case FLOAT -> new ValueType("FLOAT", "FLOAT", Float.SIZE, false, "", storage);
      case DOUBLE -> new ValueType("DOUBLE", "FLOAT", Double.SIZE, false, "", storage);
      case INT96 ->
          alone(
              "INT96" + calendar.int96(),
              bySpark + (calendar.byParquetMr() ? ", by parquet-mr" : ", not by parquet-mr"),
              storage);
      case FIXED_LEN_BYTE_ARRAY -> alone("FIXED(" + type.getTypeLength() + ")", "", storage);
      case BOOLEAN, BINARY -> alone(physical.name(), "", storage);
    };
  }

  private static ValueType integer(int bits, boolean unsigned, Storage storage) {
    return new ValueType(
        (unsigned ? "UINT" : "INT") + bits,
        "INT",
        bits,
        unsigned,
        "",
        unsigned && storage == Storage.INT ? Storage.UNSIGNED_INT : storage);
  }

  private static ValueType alone(String name, String origin, Storage storage) {
    return new ValueType(name, name, 0, false, origin, storage);
  }

  boolean isAlwaysNull() {
    return name.equals(ALWAYS_NULL);
  }

  /** Whether the other type holds every value of this one. */
  boolean widensTo(ValueType other) {
    boolean fits =
        unsigned == other.unsigned ? width <= other.width : unsigned && width < other.width;
    return isAlwaysNull() || (family.equals(other.family) && fits);
  }

  /** A value for a message. */
  String show(long number, @Nullable Binary bytes) {
    if (family.startsWith("DECIMAL ")) {
      BigInteger unscaled =
          bytes == null ? BigInteger.valueOf(number) : new BigInteger(bytes.getBytes());
      return new BigDecimal(unscaled, Integer.parseInt(family.substring("DECIMAL ".length())))
          .toPlainString();
    }
    if (bytes != null) {
      Binary start = bytes.slice(0, Math.min(bytes.length(), BYTES_SHOWN));
      String more = start.length() < bytes.length() ? "... (" + bytes.length() + " bytes)" : "";
      return (name.equals("STRING")
              ? "'" + start.toStringUsingUTF8() + "'"
              : "0x" + HexFormat.of().formatHex(start.getBytes()))
          + more;
    }
    double real = Double.longBitsToDouble(number);
    return switch (storage) {
      case BOOLEAN -> Boolean.toString(number != 0);
      case FLOAT, DOUBLE ->
          Double.isNaN(real) ? "NaN (0x" + Long.toHexString(number) + ")" : Double.toString(real);
      default -> unsigned ? Long.toUnsignedString(number) : Long.toString(number);
    };
  }
}
