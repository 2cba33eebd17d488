package dev.dovetail.sort;

import dev.dovetail.format.decode.HeldColumn;
import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.order.BoundOrder;
import dev.dovetail.format.order.KeyTransform;
import dev.dovetail.format.order.Parallelism;
import dev.dovetail.format.schema.ValueOrder;
import dev.dovetail.format.values.Values;
import java.util.List;
import java.util.stream.IntStream;

/** One key of some rows, with its direction and null order. */
sealed interface Key permits NumberKey, BytesKey {
  /** The first byte of a normalized key. */
  int NULL_FIRST = 0;

  int PRESENT = 1;
  int NULL_LAST = 2;

  /** Gives each row its coordinate on one axis of a curve. */
  @FunctionalInterface
  interface Axis {
    int coordinate(int row);
  }

  int compare(int a, int b);

  /** Adds bytes that compare as the row's key does, and that are no prefix of another's. */
  void normalize(int row, ByteBuilder out);

  /** Numbers that order these rows alike. */
  NumberKey asNumbers(Parallelism parallelism);

  Axis axis(Scale scale, Parallelism parallelism);

  static byte[] normalized(List<Key> keys, int row) {
    ByteBuilder out = new ByteBuilder();
    for (Key key : keys) {
      key.normalize(row, out);
    }
    return out.view().copy();
  }

  static List<Key> allOf(
      BoundOrder order, List<HeldColumn> columns, int rowCount, Parallelism parallelism) {
    return IntStream.range(0, columns.size())
        .mapToObj(i -> of(order.keys().get(i), columns.get(i), rowCount, parallelism))
        .toList();
  }

  private static Key of(
      BoundOrder.Key key, HeldColumn column, int rowCount, Parallelism parallelism) {
    Values entries = column.entries();
    ValueOrder order = key.column().order();
    KeyTransform transform = key.transform();
    if (transform != null) {
      Values results = new Values().reset(transform.width());
      transform.apply(entries, results);
      if (results.size() != entries.size()) {
        throw new IllegalStateException("a transform must give one result for each value");
      }
      entries = results;
      order = transform.order();
    }
    Nulls nulls = new Nulls(column, key.nullsFirst());
    return entries.width() > 0 && entries.width() <= Long.BYTES
        ? NumberKey.of(
            Normalization.numbers(entries, order), nulls, key.descending(), rowCount, parallelism)
        : new BytesKey(Normalization.bytes(entries, order), nulls, key.descending(), rowCount);
  }
}
