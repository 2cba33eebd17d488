package dev.dovetail.sort;

import dev.dovetail.format.decode.HeldColumn;
import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.io.LittleEndian;
import dev.dovetail.format.order.Parallelism;
import dev.dovetail.format.order.Shares;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** A key that is one signed number for each row, with its direction already applied. */
final class NumberKey implements Key {
  /** The bytes of a normalized key that is not null. */
  static final int NORMALIZED_BYTES = 1 + Long.BYTES;

  private final long[] values;
  private final @Nullable Nulls nulls;

  private NumberKey(long[] values, @Nullable Nulls nulls) {
    this.values = values;
    this.nulls = nulls;
  }

  static NumberKey of(long[] values) {
    return new NumberKey(values, null);
  }

  static NumberKey of(
      IntToLongFunction numberOfEntry,
      Nulls nulls,
      boolean descending,
      int rowCount,
      Parallelism parallelism) {
    long[] values = new long[rowCount];
    long flip = descending ? -1 : 0;
    HeldColumn column = nulls.column();
    new Shares(0, rowCount, parallelism)
        .run(
            (share, from, to) -> {
              for (int row = from; row < to; row++) {
                int entry = column.entryOf(row);
                values[row] =
                    entry == HeldColumn.NULL ? 0 : numberOfEntry.applyAsLong(entry) ^ flip;
              }
            });
    return new NumberKey(values, column.hasNulls() ? nulls : null);
  }

  /** The number that a normalized key starts with. */
  static long valueOf(byte[] normalized) {
    return Long.reverseBytes(LittleEndian.getLong(normalized, 1)) ^ Long.MIN_VALUE;
  }

  int rowCount() {
    return values.length;
  }

  long value(int row) {
    return values[row];
  }

  /** Null if no row is. */
  @Nullable Nulls nulls() {
    return nulls;
  }

  boolean isNull(int row) {
    return nulls != null && nulls.contains(row);
  }

  @Override
  public int compare(int a, int b) {
    int byNulls = nulls == null ? 0 : nulls.marker(a) - nulls.marker(b);
    return byNulls != 0 ? byNulls : Long.compare(values[a], values[b]);
  }

  @Override
  public void normalize(int row, ByteBuilder out) {
    out.addByte(nulls == null ? PRESENT : nulls.marker(row));
    if (!isNull(row)) {
      long bits = values[row] ^ Long.MIN_VALUE;
      out.addInt(Integer.reverseBytes((int) (bits >>> Integer.SIZE)));
      out.addInt(Integer.reverseBytes((int) bits));
    }
  }

  @Override
  public NumberKey asNumbers(Parallelism parallelism) {
    return this;
  }

  @Override
  public Axis axis(Scale scale, Parallelism parallelism) {
    NumberScale numbers = scale.ofNumbers();
    int ofNull = scale.ofNull();
    return row -> isNull(row) ? ofNull : numbers.coordinate(values[row]);
  }
}
