package dev.dovetail.contract.internal.data;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.HexFormat;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.Float16LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.StringLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** Converts and compares values held as their plain bytes, which keeps every bit of a float. */
public final class PlainValues {
  private PlainValues() {}

  public static Binary encode(Object value) {
    if (value instanceof Boolean flag) {
      return Binary.fromConstantByteArray(new byte[] {(byte) (flag ? 1 : 0)});
    } else if (value instanceof Integer number) {
      return Binary.fromConstantByteArray(BytesUtils.intToBytes(number));
    } else if (value instanceof Long number) {
      return Binary.fromConstantByteArray(BytesUtils.longToBytes(number));
    } else if (value instanceof Float number) {
      return encode(Float.floatToRawIntBits(number));
    } else if (value instanceof Double number) {
      return encode(Double.doubleToRawLongBits(number));
    } else if (value instanceof String text) {
      return encode(text.getBytes(StandardCharsets.UTF_8));
    } else if (value instanceof byte[] bytes) {
      return Binary.fromConstantByteArray(bytes);
    }
    return (Binary) value;
  }

  /** The value as the Java type that {@link #encode} takes. */
  public static Object decode(PrimitiveType type, Binary value) {
    return switch (type.getPrimitiveTypeName()) {
      case BOOLEAN -> littleEndian(value).get() != 0;
      case INT32 -> asInt(value);
      case INT64 -> asLong(value);
      case FLOAT -> asFloat(value);
      case DOUBLE -> asDouble(value);
      default ->
          type.getLogicalTypeAnnotation() instanceof StringLogicalTypeAnnotation
              ? value.toStringUsingUTF8()
              : value;
    };
  }

  public static int asInt(Binary value) {
    return littleEndian(value).getInt();
  }

  public static long asLong(Binary value) {
    return littleEndian(value).getLong();
  }

  public static float asFloat(Binary value) {
    return littleEndian(value).getFloat();
  }

  public static double asDouble(Binary value) {
    return littleEndian(value).getDouble();
  }

  /** The order of parquet-java, in which -0.0 is below 0.0 and NaN is above all. */
  public static Comparator<Binary> order(PrimitiveType type) {
    return switch (type.getPrimitiveTypeName()) {
      case BOOLEAN -> Comparator.comparing(value -> littleEndian(value).get());
      case INT32 -> Comparator.comparing(PlainValues::asInt, type.<Integer>comparator());
      case INT64 -> Comparator.comparing(PlainValues::asLong, type.<Long>comparator());
      case FLOAT -> Comparator.comparing(PlainValues::asFloat);
      case DOUBLE -> Comparator.comparing(PlainValues::asDouble);
      default -> type.<Binary>comparator();
    };
  }

  public static boolean isOrdered(PrimitiveType type) {
    return type.columnOrder().equals(org.apache.parquet.schema.ColumnOrder.typeDefined())
        && !(type.getLogicalTypeAnnotation()
            instanceof LogicalTypeAnnotation.GeometryLogicalTypeAnnotation)
        && !(type.getLogicalTypeAnnotation()
            instanceof LogicalTypeAnnotation.GeographyLogicalTypeAnnotation);
  }

  public static boolean isFloating(PrimitiveType type) {
    return type.getPrimitiveTypeName() == PrimitiveTypeName.FLOAT
        || type.getPrimitiveTypeName() == PrimitiveTypeName.DOUBLE
        || type.getLogicalTypeAnnotation() instanceof Float16LogicalTypeAnnotation;
  }

  public static boolean isNaN(PrimitiveType type, Binary value) {
    return isFloating(type)
        && switch (value.length()) {
          case 2 -> (littleEndian(value).getShort() & 0x7fff) > 0x7c00;
          case 4 -> Float.isNaN(asFloat(value));
          default -> Double.isNaN(asDouble(value));
        };
  }

  /** A floating-point zero of the type's width. */
  public static Binary zero(PrimitiveType type, boolean negative) {
    byte[] bytes = new byte[width(type)];
    bytes[bytes.length - 1] = (byte) (negative ? 0x80 : 0);
    return encode(bytes);
  }

  /** Whether the value is a floating-point zero of either sign. */
  public static boolean isZero(PrimitiveType type, Binary value) {
    return isFloating(type) && (value.equals(zero(type, true)) || value.equals(zero(type, false)));
  }

  /** The length of each value, or -1 where it varies. */
  public static int width(PrimitiveType type) {
    return switch (type.getPrimitiveTypeName()) {
      case BOOLEAN -> 1;
      case INT32, FLOAT -> 4;
      case INT64, DOUBLE -> 8;
      case INT96 -> 12;
      case FIXED_LEN_BYTE_ARRAY -> type.getTypeLength();
      case BINARY -> -1;
    };
  }

  public static String hex(Binary value) {
    return HexFormat.of().formatHex(value.getBytes(), 0, Math.min(value.length(), 80));
  }

  private static ByteBuffer littleEndian(Binary value) {
    return value.toByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
  }
}
