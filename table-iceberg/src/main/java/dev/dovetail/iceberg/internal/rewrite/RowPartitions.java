package dev.dovetail.iceberg.internal.rewrite;

import dev.dovetail.engine.Reordering;
import dev.dovetail.format.decode.HeldColumn;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.schema.Schema;
import dev.dovetail.iceberg.internal.plan.TableShape;
import dev.dovetail.iceberg.internal.schema.BoundBytes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** Works out each row's partition from its values, and numbers the partitions as they appear. */
final class RowPartitions implements Reordering.Buckets {
  /** A partition field that is not void, and its place in the tuple. */
  private record Source(
      int position, Column column, Type type, Function<Object, Object> transform) {}

  private final PartitionSpec spec;
  private final List<Source> sources = new ArrayList<>();
  private final Map<List<@Nullable Object>, Integer> numbers = new ConcurrentHashMap<>();
  private final List<StructLike> partitions = new ArrayList<>();

  RowPartitions(TableShape shape) throws IOException {
    spec = shape.spec();
    for (int i = 0; i < spec.fields().size(); i++) {
      PartitionField field = spec.fields().get(i);
      if (field.transform().isVoid()) {
        continue;
      }
      Type type = shape.tableSchema().findType(field.sourceId());
      if (type == null) {
        throw new IOException(
            "the column behind the partition field " + field.name() + " has been dropped");
      }
      sources.add(
          new Source(i, shape.resolver().column(field.sourceId()), type, bind(field, type)));
    }
  }

  @SuppressWarnings("unchecked")
  static Function<Object, Object> bind(PartitionField field, Type sourceType) {
    return ((Transform<Object, Object>) field.transform()).bind(sourceType);
  }

  @Override
  public List<Column> columns(Schema output) {
    return sources.stream().map(Source::column).toList();
  }

  @Override
  public int[] assign(List<HeldColumn> columns, int rowCount) {
    // Only plain values are too many to remember, and they do not repeat.
    @Nullable Object[][] byEntry = new Object[columns.size()][];
    Arrays.setAll(byEntry, i -> new Object[Math.min(columns.get(i).entries().size(), 1 << 16)]);
    int[] buckets = new int[rowCount];
    @Nullable Object[] tuple = new Object[columns.size()];
    for (int row = 0; row < rowCount; row++) {
      boolean isAsBefore = row > 0;
      for (int i = 0; i < tuple.length; i++) {
        Object value = valueOf(sources.get(i), columns.get(i), row, byEntry[i]);
        isAsBefore &= Objects.equals(value, tuple[i]);
        tuple[i] = value;
      }
      buckets[row] =
          isAsBefore
              ? buckets[row - 1]
              : numbers.computeIfAbsent(Arrays.asList(tuple.clone()), this::add);
    }
    return buckets;
  }

  private static @Nullable Object valueOf(
      Source source, HeldColumn column, int row, @Nullable Object[] byEntry) {
    int entry = column.entryOf(row);
    if (entry == HeldColumn.NULL) {
      return null;
    }
    Object value = entry < byEntry.length ? byEntry[entry] : null;
    if (value == null) {
      Object stored =
          Conversions.fromByteBuffer(
              source.type, BoundBytes.of(source.column, column.entries().copyOf(entry)));
      value = source.transform.apply(stored instanceof CharSequence ? stored.toString() : stored);
      if (entry < byEntry.length) {
        byEntry[entry] = value;
      }
    }
    return value;
  }

  private synchronized int add(List<@Nullable Object> values) {
    PartitionData partition = new PartitionData(spec.partitionType());
    for (int i = 0; i < values.size(); i++) {
      partition.set(sources.get(i).position, values.get(i));
    }
    partitions.add(partition);
    return partitions.size() - 1;
  }

  synchronized StructLike partition(int bucket) {
    return partitions.get(bucket);
  }
}
