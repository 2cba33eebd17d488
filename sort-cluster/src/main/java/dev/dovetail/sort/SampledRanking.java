package dev.dovetail.sort;

import dev.dovetail.format.decode.HeldColumn;
import dev.dovetail.format.order.BoundOrder;
import dev.dovetail.format.order.Parallelism;
import dev.dovetail.format.order.RowKeys;
import dev.dovetail.format.order.RowSorter;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** An order, and for a curve the scales that a sample gives its keys. */
final class SampledRanking implements RowSorter.Ranking {
  /** The radix sort's two arrays, and the permutation. */
  private static final int SORT_BYTES = 2 * Long.BYTES + Integer.BYTES;

  private final BoundOrder order;
  private final List<byte[][]> sample;
  private final @Nullable Curve curve;
  private final List<Scale> scales = new ArrayList<>();

  SampledRanking(BoundOrder order, List<byte[][]> sample) {
    this.order = order;
    this.sample = sample;
    if (!sample.isEmpty() && sample.get(0).length != order.keys().size()) {
      throw new IllegalArgumentException("the sample was taken for another order");
    }
    curve = order.isCurve() ? new Curve(order.kind(), order.keys().size()) : null;
    for (int i = 0; curve != null && i < order.keys().size(); i++) {
      int key = i;
      scales.add(
          new Scale(sample.stream().map(row -> row[key]).toArray(byte[][]::new), curve.bits()));
    }
  }

  @Override
  public RowKeys keys(
      List<HeldColumn> columns, int rowCount, int @Nullable [] buckets, Parallelism parallelism) {
    List<Key> keys = new ArrayList<>(Key.allOf(order, columns, rowCount, parallelism));
    NumberKey places = null;
    if (curve != null) {
      List<Key.Axis> axes = new ArrayList<>();
      for (int i = 0; i < keys.size(); i++) {
        axes.add(keys.get(i).axis(scales.get(i), parallelism));
      }
      // The keys stay behind it, to order the rows that the scales cannot tell apart.
      places = NumberKey.of(curve.places(axes, rowCount, parallelism));
      keys.add(0, places);
    }
    if (buckets != null) {
      keys.add(0, NumberKey.of(Arrays.stream(buckets, 0, rowCount).asLongStream().toArray()));
    }
    return new CompoundKeys(keys, places, rowCount, parallelism);
  }

  @Override
  public int memoryPerRow() {
    int numbers = order.keys().size() + (order.isCurve() ? 1 : 0);
    for (BoundOrder.Key key : order.keys()) {
      numbers += key.transform() == null ? 0 : 1;
    }
    return SORT_BYTES + Long.BYTES * numbers;
  }

  @Override
  public List<byte[]> rangeStarts(int ranges) {
    byte[][] rows = normalizedSample();
    Arrays.sort(rows, Arrays::compareUnsigned);
    SortedSet<byte[]> starts = new TreeSet<>(Arrays::compareUnsigned);
    int leeway = rows.length / ranges / 4;
    for (int range = 1; range < ranges && rows.length > 0; range++) {
      int at = (int) ((long) rows.length * range / ranges);
      long low = curve == null ? 0 : NumberKey.valueOf(rows[at - leeway]);
      long high = curve == null ? 0 : NumberKey.valueOf(rows[at + leeway]);
      starts.add(
          low == high
              ? rows[at]
              : Key.normalized(List.of(NumberKey.of(new long[] {Curve.border(low, high)})), 0));
    }
    return List.copyOf(starts);
  }

  private byte[][] normalizedSample() {
    List<Key> places = new ArrayList<>();
    if (curve != null) {
      List<Key.Axis> axes = new ArrayList<>();
      for (int i = 0; i < scales.size(); i++) {
        int key = i;
        axes.add(row -> scales.get(key).coordinate(sample.get(row)[key]));
      }
      places.add(NumberKey.of(curve.places(axes, sample.size(), Parallelism.NONE)));
    }
    byte[][] rows = new byte[sample.size()][];
    for (int row = 0; row < rows.length; row++) {
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      out.writeBytes(Key.normalized(places, row));
      Arrays.stream(sample.get(row)).forEach(out::writeBytes);
      rows[row] = out.toByteArray();
    }
    return rows;
  }
}
