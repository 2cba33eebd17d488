package dev.dovetail.iceberg.internal.sort;

import dev.dovetail.engine.inspect.Overlap.Range;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/**
 * A line on which the manifests place each file, by its bounds. A curve has one for each key. A key
 * sort has one in all, on which a later key counts while the earlier ones have a single value.
 */
final class KeyAxis implements Comparator<KeyAxis.Point> {
  private final List<TableOrder.Key> keys;
  private final List<Comparator<Object>> orders;

  /**
   * The values of the first keys.
   *
   * @param rest whether the other keys lie below (-1) or above (1) all of their values
   */
  record Point(List<@Nullable Object> values, int rest) {}

  KeyAxis(List<TableOrder.Key> keys) {
    this.keys = keys;
    this.orders = keys.stream().map(key -> Comparator.nullsFirst(order(key.resultType()))).toList();
  }

  static List<KeyAxis> of(TableOrder order) {
    return order.isCurve()
        ? order.keys().stream().map(key -> new KeyAxis(List.of(key))).toList()
        : List.of(new KeyAxis(order.keys()));
  }

  /** Bounds rank UUIDs as unsigned bytes, like their text and unlike Java's own comparison. */
  private static Comparator<Object> order(Type type) {
    return type.typeId() == Type.TypeID.UUID
        ? Comparator.comparing(Object::toString)
        : Comparators.forType(type.asPrimitiveType());
  }

  Range<Point> range(FileScanTask task) {
    List<@Nullable Object> shared = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      List<@Nullable Object> ends = ends(task, keys.get(i));
      int width = ends.isEmpty() ? -1 : orders.get(i).compare(ends.get(1), ends.get(0));
      if (width < 0) {
        return new Range<>(new Point(shared, -1), new Point(shared, 1));
      }
      if (width > 0) {
        // The ends point inwards, so that files which share only an end value do not overlap.
        return new Range<>(point(shared, ends.get(0), 1), point(shared, ends.get(1), -1));
      }
      shared.add(ends.get(0));
    }
    return new Range<>(new Point(shared, 0), new Point(shared, 0));
  }

  private static Point point(List<@Nullable Object> shared, @Nullable Object last, int rest) {
    List<@Nullable Object> values = new ArrayList<>(shared);
    values.add(last);
    return new Point(values, rest);
  }

  /** The least and greatest value of a key in a file, or nothing if the manifest does not say. */
  private static List<@Nullable Object> ends(FileScanTask task, TableOrder.Key key) {
    DataFile file = task.file();
    List<PartitionField> fields = task.spec().fields();
    for (int i = 0; i < fields.size(); i++) {
      if (key.isSameAs(fields.get(i))) {
        Object value = file.partition().get(i, key.resultType().typeId().javaClass());
        return Arrays.asList(value, value);
      }
    }
    if (Objects.equals(entry(file.nullValueCounts(), key), file.recordCount())) {
      return Arrays.asList(null, null);
    }
    ByteBuffer lower = entry(file.lowerBounds(), key);
    ByteBuffer upper = entry(file.upperBounds(), key);
    if (lower == null
        || upper == null
        || !(key.transform().preservesOrder() || lower.equals(upper))) {
      return List.of();
    }
    Function<Object, Object> transform = key.function();
    try {
      return Arrays.asList(
          transform.apply(Conversions.fromByteBuffer(key.type(), lower)),
          transform.apply(Conversions.fromByteBuffer(key.type(), upper)));
    } catch (RuntimeException noValueOfTheType) {
      // Such as text that was cut short inside a character. A rewrite gives the file sound bounds.
      return List.of();
    }
  }

  private static <V> @Nullable V entry(@Nullable Map<Integer, V> metric, TableOrder.Key key) {
    return metric == null ? null : metric.get(key.fieldId());
  }

  @Override
  public int compare(Point a, Point b) {
    int common = Math.min(a.values.size(), b.values.size());
    for (int i = 0; i < common; i++) {
      int byKey = orders.get(i).compare(a.values.get(i), b.values.get(i));
      if (byKey != 0) {
        return byKey;
      }
    }
    return Integer.compare(
        a.values.size() == common ? a.rest : 0, b.values.size() == common ? b.rest : 0);
  }
}
