package dev.dovetail.engine.folder.internal.keys;

import com.google.flatbuffers.FlatBufferBuilder;
import dev.dovetail.engine.folder.internal.schema.Node;
import dev.dovetail.engine.folder.internal.schema.Widening;
import dev.dovetail.format.schema.Field;
import dev.dovetail.format.schema.LogicalType;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.flatbuf.Date;
import org.apache.arrow.flatbuf.DateUnit;
import org.apache.arrow.flatbuf.Decimal;
import org.apache.arrow.flatbuf.Duration;
import org.apache.arrow.flatbuf.FixedSizeBinary;
import org.apache.arrow.flatbuf.FixedSizeList;
import org.apache.arrow.flatbuf.FloatingPoint;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.Interval;
import org.apache.arrow.flatbuf.Precision;
import org.apache.arrow.flatbuf.Time;
import org.apache.arrow.flatbuf.TimeUnit;
import org.apache.arrow.flatbuf.Timestamp;
import org.apache.arrow.flatbuf.Type;
import org.jspecify.annotations.Nullable;

/**
 * An Arrow type without its children.
 *
 * @param kind a constant of {@link Type}
 * @param parameters the numbers of its table in Arrow's Schema.fbs, in that order
 */
record ArrowType(byte kind, List<Integer> parameters, @Nullable String zone) {
  private static final int DECIMAL128_DIGITS = 38;

  static ArrowType of(byte kind, int... parameters) {
    return new ArrowType(kind, Arrays.stream(parameters).boxed().toList(), null);
  }

  /** The type that Arrow's readers give a field when the file has no Arrow schema. */
  static ArrowType inferred(Node node) {
    return switch (node.kind()) {
      case STRUCT, VARIANT -> of(Type.Struct_);
      case LIST -> of(Type.List);
      case MAP -> of(Type.Map, 0);
      case LEAF -> inferred(node.leaf());
    };
  }

  private static ArrowType inferred(Field.Leaf leaf) {
    LogicalType type = leaf.logicalType();
    LogicalType.Int integer = Widening.integer(leaf);
    if (integer != null) {
      return of(Type.Int, integer.bits(), integer.signed() ? 1 : 0);
    } else if (type instanceof LogicalType.Decimal decimal) {
      return of(
          Type.Decimal,
          decimal.precision(),
          decimal.scale(),
          decimal.precision() <= DECIMAL128_DIGITS ? 128 : 256);
    } else if (type instanceof LogicalType.Time time) {
      return of(Type.Time, unit(time.unit()), time.unit() == LogicalType.Unit.MILLIS ? 32 : 64);
    } else if (type instanceof LogicalType.Timestamp timestamp) {
      return new ArrowType(
          Type.Timestamp, List.of(unit(timestamp.unit())), timestamp.utc() ? "UTC" : null);
    } else if (type == LogicalType.Simple.STRING || type == LogicalType.Simple.JSON) {
      return of(Type.Utf8);
    } else if (type == LogicalType.Simple.DATE) {
      return of(Type.Date, DateUnit.DAY);
    } else if (type == LogicalType.Simple.FLOAT16) {
      return of(Type.FloatingPoint, Precision.HALF);
    } else if (type == LogicalType.Simple.NULL) {
      return of(Type.Null);
    }
    return switch (leaf.type()) {
      case BOOLEAN -> of(Type.Bool);
      case FLOAT -> of(Type.FloatingPoint, Precision.SINGLE);
      case DOUBLE -> of(Type.FloatingPoint, Precision.DOUBLE);
      case INT96 -> of(Type.Timestamp, TimeUnit.NANOSECOND);
      case FIXED_LEN_BYTE_ARRAY -> of(Type.FixedSizeBinary, leaf.length());
      default -> of(Type.Binary);
    };
  }

  private static int unit(LogicalType.Unit unit) {
    return switch (unit) {
      case MILLIS -> TimeUnit.MILLISECOND;
      case MICROS -> TimeUnit.MICROSECOND;
      case NANOS -> TimeUnit.NANOSECOND;
    };
  }

  /** The same type without its choice of layout in memory, which changes no value. */
  ArrowType plain() {
    return switch (kind) {
      case Type.LargeUtf8, Type.Utf8View -> of(Type.Utf8);
      case Type.LargeBinary, Type.BinaryView -> of(Type.Binary);
      case Type.LargeList, Type.ListView, Type.LargeListView -> of(Type.List);
      default -> this;
    };
  }

  static ArrowType read(org.apache.arrow.flatbuf.Field field) {
    byte kind = field.typeType();
    return switch (kind) {
      case Type.Int -> read((Int) field.type(new Int()));
      case Type.FloatingPoint ->
          of(kind, ((FloatingPoint) field.type(new FloatingPoint())).precision());
      case Type.Date -> of(kind, ((Date) field.type(new Date())).unit());
      case Type.Interval -> of(kind, ((Interval) field.type(new Interval())).unit());
      case Type.Duration -> of(kind, ((Duration) field.type(new Duration())).unit());
      case Type.FixedSizeBinary ->
          of(kind, ((FixedSizeBinary) field.type(new FixedSizeBinary())).byteWidth());
      case Type.FixedSizeList ->
          of(kind, ((FixedSizeList) field.type(new FixedSizeList())).listSize());
      case Type.Map ->
          of(
              kind,
              ((org.apache.arrow.flatbuf.Map) field.type(new org.apache.arrow.flatbuf.Map()))
                      .keysSorted()
                  ? 1
                  : 0);
      case Type.Decimal -> {
        Decimal decimal = (Decimal) field.type(new Decimal());
        yield of(kind, decimal.precision(), decimal.scale(), decimal.bitWidth());
      }
      case Type.Time -> {
        Time time = (Time) field.type(new Time());
        yield of(kind, time.unit(), time.bitWidth());
      }
      case Type.Timestamp -> {
        Timestamp timestamp = (Timestamp) field.type(new Timestamp());
        yield new ArrowType(kind, List.of((int) timestamp.unit()), timestamp.timezone());
      }
      case Type.Null,
          Type.Bool,
          Type.Struct_,
          Type.Utf8,
          Type.LargeUtf8,
          Type.Utf8View,
          Type.Binary,
          Type.LargeBinary,
          Type.BinaryView,
          Type.List,
          Type.LargeList,
          Type.ListView,
          Type.LargeListView ->
          of(kind);
      default -> throw new UnusableKeyException("Arrow type " + kind);
    };
  }

  static ArrowType read(Int integer) {
    return of(Type.Int, integer.bitWidth(), integer.isSigned() ? 1 : 0);
  }

  /** Returns the offset of the type's table. */
  int write(FlatBufferBuilder out) {
    int first = parameters.isEmpty() ? 0 : parameters.get(0);
    return switch (kind) {
      case Type.Int -> Int.createInt(out, first, parameters.get(1) == 1);
      case Type.FloatingPoint -> FloatingPoint.createFloatingPoint(out, (short) first);
      case Type.Date -> Date.createDate(out, (short) first);
      case Type.Interval -> Interval.createInterval(out, (short) first);
      case Type.Duration -> Duration.createDuration(out, (short) first);
      case Type.FixedSizeBinary -> FixedSizeBinary.createFixedSizeBinary(out, first);
      case Type.FixedSizeList -> FixedSizeList.createFixedSizeList(out, first);
      case Type.Map -> org.apache.arrow.flatbuf.Map.createMap(out, first == 1);
      case Type.Decimal -> Decimal.createDecimal(out, first, parameters.get(1), parameters.get(2));
      case Type.Time -> Time.createTime(out, (short) first, parameters.get(1));
      case Type.Timestamp ->
          Timestamp.createTimestamp(out, (short) first, zone == null ? 0 : out.createString(zone));
      default -> {
        out.startTable(0);
        yield out.endTable();
      }
    };
  }
}
