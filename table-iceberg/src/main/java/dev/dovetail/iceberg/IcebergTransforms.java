package dev.dovetail.iceberg;

import dev.dovetail.format.decode.Int96;
import dev.dovetail.format.io.LittleEndian;
import dev.dovetail.format.order.KeyTransform;
import dev.dovetail.format.order.SortKey;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.schema.LogicalType;
import dev.dovetail.format.schema.PhysicalType;
import dev.dovetail.format.schema.ValueOrder;
import dev.dovetail.format.values.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.function.Function;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Iceberg's transforms as sort keys, for the columns of tables and of plain files alike. */
public final class IcebergTransforms implements KeyTransform.Source {
  /** Reads the plain bytes of a value as Iceberg's class for it. */
  private interface Reader {
    Object read(byte[] bytes, int at, int length);
  }

  private record Typed(Type type, Reader reader) {}

  @Override
  public KeyTransform of(SortKey.Transform name, Column column) {
    Transform<?, ?> transform = Transforms.fromString(name.toString());
    Typed source = typed(column);
    if (source == null || !transform.canTransform(source.type)) {
      throw new IllegalArgumentException(
          "cannot sort by " + column + ": the transform " + name + " does not apply to its type");
    }
    Type result = transform.getResultType(source.type);
    if (result.typeId() == Type.TypeID.BINARY) {
      return new Prefix(name.argument(), isText(column));
    }
    @SuppressWarnings("unchecked") // The transform takes the type.
    Function<Object, Object> function = ((Transform<Object, Object>) transform).bind(source.type);
    return new Numbers(source.reader, function, result.typeId() == Type.TypeID.DECIMAL);
  }

  private static boolean isText(Column column) {
    LogicalType type = column.leaf().logicalType();
    return type == LogicalType.Simple.STRING
        || type == LogicalType.Simple.ENUM
        || type == LogicalType.Simple.JSON;
  }

  /** Text and UUIDs hash as their bytes do, and so need no decoding. */
  private static @Nullable Typed typed(Column column) {
    LogicalType type = column.leaf().logicalType();
    ValueOrder order = column.order();
    if (type instanceof LogicalType.Decimal decimal) {
      return new Typed(
          Types.DecimalType.of(Math.min(38, decimal.precision()), decimal.scale()),
          (bytes, at, length) ->
              new BigDecimal(unscaled(order, bytes, at, length), decimal.scale()));
    }
    if (type instanceof LogicalType.Timestamp stamp) {
      return new Typed(Types.TimestampType.withoutZone(), micros(order, stamp.unit()));
    }
    if (type instanceof LogicalType.Time time) {
      return new Typed(Types.TimeType.get(), micros(order, time.unit()));
    }
    if (column.type() == PhysicalType.INT96) {
      return new Typed(
          Types.TimestampType.withoutZone(), (bytes, at, length) -> Int96.micros(bytes, at));
    }
    return switch (order) {
      case SIGNED_32 ->
          new Typed(
              type == LogicalType.Simple.DATE ? Types.DateType.get() : Types.IntegerType.get(),
              (bytes, at, length) -> LittleEndian.getInt(bytes, at));
      case UNSIGNED_32, SIGNED_64 ->
          new Typed(Types.LongType.get(), (bytes, at, length) -> order.key(bytes, at));
      case BYTES ->
          column.type() == PhysicalType.BOOLEAN
              ? null
              : new Typed(
                  column.width() == 0
                      ? Types.BinaryType.get()
                      : Types.FixedType.ofLength(column.width()),
                  ByteBuffer::wrap);
      default -> null;
    };
  }

  private static BigInteger unscaled(ValueOrder order, byte[] bytes, int at, int length) {
    if (order != ValueOrder.DECIMAL_BYTES) {
      return BigInteger.valueOf(order.key(bytes, at));
    }
    return length == 0 ? BigInteger.ZERO : new BigInteger(bytes, at, length);
  }

  private static Reader micros(ValueOrder order, LogicalType.Unit unit) {
    return (bytes, at, length) ->
        switch (unit) {
          case MILLIS -> order.key(bytes, at) * 1000;
          case MICROS -> order.key(bytes, at);
          case NANOS -> Math.floorDiv(order.key(bytes, at), 1000);
        };
  }

  /** Every transform whose results are numbers. */
  private record Numbers(Reader reader, Function<Object, Object> function, boolean decimal)
      implements KeyTransform {
    @Override
    public ValueOrder order() {
      return decimal ? ValueOrder.DECIMAL_BYTES : ValueOrder.SIGNED_64;
    }

    @Override
    public int width() {
      return decimal ? 0 : Long.BYTES;
    }

    @Override
    public void apply(Values values, Values results) {
      for (int i = 0; i < values.size(); i++) {
        Object result =
            function.apply(reader.read(values.array(), values.offset(i), values.length(i)));
        if (result instanceof BigDecimal number) {
          byte[] unscaled = number.unscaledValue().toByteArray();
          results.add(unscaled, 0, unscaled.length);
        } else {
          int at = results.extendByOne(Long.BYTES);
          LittleEndian.putLong(results.array(), at, ((Number) result).longValue());
        }
      }
    }
  }

  /** {@code truncate} of binary by bytes, or of text by code points. */
  private record Prefix(int length, boolean text) implements KeyTransform {
    @Override
    public ValueOrder order() {
      return ValueOrder.BYTES;
    }

    @Override
    public int width() {
      return 0;
    }

    @Override
    public void apply(Values values, Values results) {
      byte[] bytes = values.array();
      for (int i = 0; i < values.size(); i++) {
        int start = values.offset(i);
        int end = start;
        for (int taken = 0; end < start + values.length(i); end++) {
          boolean continues = text && (bytes[end] & 0xC0) == 0x80;
          if (!continues && taken++ == length) {
            break;
          }
        }
        results.add(bytes, start, end - start);
      }
    }
  }
}
