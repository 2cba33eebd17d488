package dev.dovetail.format.decode;

import dev.dovetail.format.InvalidParquetException;
import dev.dovetail.format.io.LittleEndian;
import dev.dovetail.format.read.InputChunk;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.schema.LogicalType;
import dev.dovetail.format.schema.PhysicalType;
import dev.dovetail.format.schema.ValueOrder;
import dev.dovetail.format.values.Batch;
import dev.dovetail.format.values.Dictionary;
import dev.dovetail.format.values.Values;
import org.jspecify.annotations.Nullable;

/**
 * Turns a chunk's values into those of a wider type: integers, floats, and decimals of one scale.
 * An INT96 becomes microseconds.
 */
final class Widening {
  private final InputChunk chunk;
  private final Column from;
  private final Column to;
  private @Nullable Dictionary dictionary;

  Widening(InputChunk chunk, Column to) {
    this.chunk = chunk;
    this.from = chunk.column();
    this.to = to;
  }

  static boolean isPossible(Column from, Column to) {
    if (from.leaf().logicalType() instanceof LogicalType.Decimal a
        && to.leaf().logicalType() instanceof LogicalType.Decimal b) {
      return a.scale() == b.scale() && a.precision() <= b.precision();
    }
    if (from.type() == PhysicalType.INT96
        && to.leaf().logicalType() instanceof LogicalType.Timestamp timestamp) {
      return timestamp.unit() == LogicalType.Unit.MICROS;
    }
    return isSameBytes(from, to)
        || (from.type() == PhysicalType.INT32 && to.type() == PhysicalType.INT64)
        || (from.type() == PhysicalType.FLOAT && to.type() == PhysicalType.DOUBLE);
  }

  private static boolean isSameBytes(Column from, Column to) {
    return from.type() == to.type() && from.width() == to.width();
  }

  /** Gives {@code out} the values, or the ids and dictionary, of {@code in}. */
  void translate(Batch in, Batch out) throws InvalidParquetException {
    Dictionary stored = in.dictionary();
    if (stored == null) {
      widen(in.values(), out.values());
      return;
    }
    if (dictionary == null) {
      dictionary =
          new Dictionary(
              widen(stored.entries(), new Values().reset(to.width())), stored.valuesCovered());
    }
    out.setDictionary(dictionary);
    System.arraycopy(in.ids(), 0, out.reserveIds(in.valueCount()), 0, in.valueCount());
  }

  private Values widen(Values in, Values out) throws InvalidParquetException {
    if (isSameBytes(from, to)) {
      out.addAll(in, 0, in.size());
    } else if (to.type() == PhysicalType.DOUBLE) {
      byte[] into = out.extend(in.size());
      for (int i = 0; i < in.size(); i++) {
        double value = Float.intBitsToFloat(LittleEndian.getInt(in.array(), i * 4));
        LittleEndian.putLong(into, i * 8, Double.doubleToRawLongBits(value));
      }
    } else if (from.type() == PhysicalType.INT32 && to.type() == PhysicalType.INT64) {
      byte[] into = out.extend(in.size());
      for (int i = 0; i < in.size(); i++) {
        // The key of a 32-bit integer is its value, signed or not.
        LittleEndian.putLong(into, i * 8, from.order().key(in.array(), i * 4));
      }
    } else if (from.type() == PhysicalType.INT96) {
      byte[] into = out.extend(in.size());
      for (int i = 0; i < in.size(); i++) {
        LittleEndian.putLong(into, i * 8, Int96.micros(in.array(), in.offset(i)));
      }
    } else {
      for (int i = 0; i < in.size(); i++) {
        widenDecimal(in, i, out);
      }
    }
    return out;
  }

  /** Moves a two's complement number between lengths and byte orders. */
  private void widenDecimal(Values in, int index, Values out) throws InvalidParquetException {
    int length = in.length(index);
    int newLength = to.width() == 0 ? length : to.width();
    byte sign =
        length == 0
            ? 0
            : (byte) (in.array()[position(from, in.offset(index), length, length - 1)] >> 7);
    int at = out.extendByOne(newLength);
    boolean fits = true;
    for (int place = 0; place < Math.max(length, newLength); place++) {
      byte digit =
          place < length ? in.array()[position(from, in.offset(index), length, place)] : sign;
      if (place < newLength) {
        out.array()[position(to, at, newLength, place)] = digit;
      }
      fits &=
          place < newLength - 1 || (place == newLength - 1 ? digit >> 7 == sign : digit == sign);
    }
    if (!fits) {
      throw chunk.named(
          new InvalidParquetException("a decimal has more digits than its type allows"));
    }
  }

  /**
   * Where the byte of significance {@code place} lies: integers are little-endian, the rest not.
   */
  private static int position(Column column, int offset, int length, int place) {
    return offset + (column.order() == ValueOrder.DECIMAL_BYTES ? length - 1 - place : place);
  }
}
