package dev.dovetail.iceberg.internal.schema;

import dev.dovetail.format.schema.Column;
import dev.dovetail.format.schema.LogicalType;
import dev.dovetail.format.schema.ValueOrder;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/** Iceberg's binary form of a single value, which differs from Parquet's only for decimals. */
public final class BoundBytes {
  private BoundBytes() {}

  /** Null for a bound that was cut short, and so is no value of the column's type. */
  public static @Nullable ByteBuffer of(Column column, byte[] plain) {
    if (column.width() > 0 && plain.length != column.width()) {
      return null;
    }
    if (!(column.leaf().logicalType() instanceof LogicalType.Decimal) || plain.length == 0) {
      return ByteBuffer.wrap(plain);
    }
    BigInteger unscaled =
        column.order() == ValueOrder.DECIMAL_BYTES
            ? new BigInteger(plain)
            : BigInteger.valueOf(column.order().key(plain, 0));
    return ByteBuffer.wrap(unscaled.toByteArray());
  }

  /** The other way: a value as the column stores it. */
  static byte[] toPlain(Column column, ByteBuffer value) {
    byte[] bytes = ByteBuffers.toByteArray(value);
    if (!(column.leaf().logicalType() instanceof LogicalType.Decimal)) {
      return bytes;
    }
    BigInteger unscaled = new BigInteger(bytes);
    boolean bigEndian = column.order() == ValueOrder.DECIMAL_BYTES;
    byte[] plain = new byte[column.width()];
    for (int i = 0; i < plain.length; i++) {
      plain[bigEndian ? plain.length - 1 - i : i] = unscaled.shiftRight(Byte.SIZE * i).byteValue();
    }
    return plain;
  }
}
