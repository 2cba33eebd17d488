package dev.dovetail.engine.internal;

import dev.dovetail.engine.OutputShape;
import dev.dovetail.engine.Reordering;
import dev.dovetail.format.decode.HeldColumn;
import dev.dovetail.format.order.BoundOrder;
import dev.dovetail.format.order.KeySample;
import dev.dovetail.format.order.Parallelism;
import dev.dovetail.format.order.RowKeys;
import dev.dovetail.format.order.RowOrder;
import dev.dovetail.format.order.RowSorter;
import dev.dovetail.format.order.Search;
import dev.dovetail.format.schema.Column;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.ServiceLoader;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;

/** A reordering, for the rows of one shape: their keys, ranks and buckets. */
final class SortKeys {
  /** Some rows' keys, and each row's bucket. */
  record Keyed(RowKeys keys, IntUnaryOperator bucketOf) {}

  /** A bucket's number, as it is given and as a key. */
  private static final int BUCKET_BYTES = Integer.BYTES + Long.BYTES;

  private final RowSorter sorter = loadSorter();
  private final Reordering reordering;
  private final BoundOrder order;
  private final List<Column> keyColumns;
  private final List<Column> bucketColumns;
  private RowSorter.Ranking ranking;
  private List<byte[]> rangeStarts = List.of();

  SortKeys(Reordering reordering, OutputShape shape) {
    this.reordering = reordering;
    order = bind(reordering, shape);
    keyColumns = order.keys().stream().map(BoundOrder.Key::column).toList();
    bucketColumns =
        reordering.split() instanceof Reordering.ByValue split
            ? split.buckets().columns(shape.schema()).stream()
                .map(column -> shape.schema().columns().get(column.index()))
                .toList()
            : List.of();
    ranking = sorter.rank(order, Objects.requireNonNullElse(reordering.sample(), new KeySample(0)));
    if (reordering.split() instanceof Reordering.ByRange split) {
      rangeStarts = ranking.rangeStarts(split.ranges());
    }
  }

  static BoundOrder bind(Reordering reordering, OutputShape shape) {
    RowOrder asked = reordering.order();
    return asked == null
        ? BoundOrder.NONE
        : BoundOrder.of(
            asked, shape.schema(), reordering.transforms(), reordering.absentKeysAreNull());
  }

  private static RowSorter loadSorter() {
    return Stream.of(
            Thread.currentThread().getContextClassLoader(), SortKeys.class.getClassLoader())
        .flatMap(loader -> ServiceLoader.load(RowSorter.class, loader).findFirst().stream())
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "to sort or split rows, add dovetail-sort-cluster to the class path"));
  }

  BoundOrder order() {
    return order;
  }

  int memoryPerRow() {
    // A key of up to 8 bytes may be held twice.
    return ranking.memoryPerRow()
        + Long.BYTES * columns().size()
        + (reordering.split() instanceof Reordering.ByValue ? BUCKET_BYTES : 0);
  }

  /** All that {@link #of} looks at. */
  List<Column> columns() {
    return Stream.concat(keyColumns.stream(), bucketColumns.stream()).distinct().toList();
  }

  /** Gives a curve its ranks from the rows themselves, unless the caller has fixed them. */
  void rankBy(List<SortPart> parts, PartReader reader) throws IOException {
    if (order.isCurve() && reordering.sample() == null) {
      ranking = sorter.rank(order, sample(parts, reader, 0));
    }
  }

  /** Rows are picked by their numbers, which count from {@code origin}. */
  KeySample sample(List<SortPart> parts, PartReader reader, long origin) throws IOException {
    long[] firstRows = SortPart.firstRows(parts);
    KeySample sample = new KeySample(firstRows[parts.size()]);
    reader.scan(
        parts,
        keyColumns.stream().distinct().toList(),
        part ->
            new PartReader.Scanner<KeySample>() {
              @Override
              public boolean visit(long first, int count, Function<Column, HeldColumn> columns) {
                List<HeldColumn> keys = keyColumns.stream().map(columns).toList();
                sorter.sample(order, keys, origin + firstRows[part] + first, count, sample);
                return true;
              }

              @Override
              public KeySample result() {
                return sample;
              }
            });
    return sample;
  }

  Keyed of(Function<Column, HeldColumn> columns, int rowCount, Parallelism parallelism) {
    List<HeldColumn> held = keyColumns.stream().map(columns).toList();
    if (reordering.split() instanceof Reordering.ByValue split) {
      int[] buckets =
          split.buckets().assign(bucketColumns.stream().map(columns).toList(), rowCount);
      return new Keyed(ranking.keys(held, rowCount, buckets, parallelism), row -> buckets[row]);
    }
    RowKeys keys = ranking.keys(held, rowCount, null, parallelism);
    return new Keyed(keys, row -> rangeStarts.isEmpty() ? 0 : rangeOf(keys.normalized(row)));
  }

  private int rangeOf(byte[] key) {
    return Search.first(
        0, rangeStarts.size(), range -> Arrays.compareUnsigned(rangeStarts.get(range), key) > 0);
  }
}
