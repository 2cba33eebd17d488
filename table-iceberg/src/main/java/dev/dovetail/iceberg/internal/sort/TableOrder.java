package dev.dovetail.iceberg.internal.sort;

import dev.dovetail.engine.filter.FieldName;
import dev.dovetail.format.order.KeyName;
import dev.dovetail.format.order.RowOrder;
import dev.dovetail.format.order.SortKey;
import dev.dovetail.iceberg.internal.filter.Filters;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.SortField;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.transforms.UnknownTransform;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;

/** A row order whose keys have been found in a table's schema, and can be sorted. */
public record TableOrder(RowOrder.Kind kind, List<Key> keys) implements Serializable {
  private static final Set<Type.TypeID> WITHOUT_ORDER =
      EnumSet.of(Type.TypeID.GEOMETRY, Type.TypeID.GEOGRAPHY, Type.TypeID.UNKNOWN);
  private static final Pattern TRANSFORM = Pattern.compile("([a-z]+)(?:\\[(\\d+)])?");

  /**
   * One key.
   *
   * @param type of the column, before the transform
   */
  public record Key(
      int fieldId, Type type, Transform<?, ?> transform, boolean descending, boolean nullsFirst)
      implements Serializable {
    Type resultType() {
      return transform.getResultType(type);
    }

    @SuppressWarnings("unchecked") // The transform was checked against the type.
    Function<Object, Object> function() {
      return ((Transform<Object, Object>) transform).bind(type);
    }

    boolean isSameAs(PartitionField field) {
      return field.sourceId() == fieldId && hasTransform(field.transform());
    }

    private boolean isSameAs(SortField field) {
      return field.sourceId() == fieldId
          && hasTransform(field.transform())
          && descending == (field.direction() == SortDirection.DESC)
          && nullsFirst == (field.nullOrder() == NullOrder.NULLS_FIRST);
    }

    /** Iceberg has several classes for each transform, which do not equal each other. */
    private boolean hasTransform(Transform<?, ?> other) {
      return transform.toString().equals(other.toString());
    }

    private SortKey named(KeyName column) {
      Matcher parts = TRANSFORM.matcher(transform.toString());
      return new SortKey(
          column,
          transform.isIdentity() || !parts.matches()
              ? null
              : new SortKey.Transform(
                  parts.group(1), parts.group(2) == null ? 0 : Integer.parseInt(parts.group(2))),
          descending,
          nullsFirst);
    }
  }

  /**
   * Finds an order's columns by name or by id.
   *
   * @throws IllegalArgumentException if one is unknown, has no order or does not suit its transform
   */
  public static TableOrder of(RowOrder order, Schema schema, boolean caseSensitive) {
    List<Key> keys = new ArrayList<>();
    for (SortKey key : order.keys()) {
      int id =
          key.column() instanceof KeyName.Named name
              ? Filters.field(new FieldName(name.path()), schema, caseSensitive).fieldId()
              : ((KeyName.Id) key.column()).fieldId();
      Transform<?, ?> transform =
          key.transform() == null
              ? Transforms.identity()
              : Transforms.fromString(key.transform().toString());
      keys.add(key(schema, id, transform, key.descending(), key.nullsFirst()));
    }
    return new TableOrder(order.kind(), keys.stream().distinct().toList());
  }

  /** As {@link #of(RowOrder, Schema, boolean)}, for one of Iceberg's orders. */
  public static TableOrder of(SortOrder order, Schema schema) {
    List<Key> keys =
        order.fields().stream()
            .filter(field -> !field.transform().isVoid())
            .map(
                field ->
                    key(
                        schema,
                        field.sourceId(),
                        field.transform(),
                        field.direction() == SortDirection.DESC,
                        field.nullOrder() == NullOrder.NULLS_FIRST))
            .toList();
    if (keys.isEmpty()) {
      throw new IllegalArgumentException("a sort order needs at least one column");
    }
    return new TableOrder(RowOrder.Kind.KEYS, keys);
  }

  private static Key key(
      Schema schema, int id, Transform<?, ?> transform, boolean descending, boolean nullsFirst) {
    Type type = schema.findType(id);
    if (type == null) {
      throw new IllegalArgumentException("the table has no column with the id " + id);
    }
    String cannot = "cannot sort by " + schema.findColumnName(id) + ": ";
    if (!type.isPrimitiveType() || WITHOUT_ORDER.contains(type.typeId())) {
      throw new IllegalArgumentException(
          cannot + "the type " + type.typeId().name().toLowerCase(Locale.ROOT) + " has no order");
    }
    if (schema.accessorForField(id) == null) {
      throw new IllegalArgumentException(cannot + "it lies in a list or map");
    }
    if (transform instanceof UnknownTransform || !transform.canTransform(type)) {
      throw new IllegalArgumentException(
          cannot + "the transform " + transform + " does not apply to " + type);
    }
    return new Key(id, type, transform, descending, nullsFirst);
  }

  public boolean isCurve() {
    return kind != RowOrder.Kind.KEYS;
  }

  public Set<Integer> fieldIds() {
    return keys.stream().map(Key::fieldId).collect(Collectors.toSet());
  }

  /** Files by where their rows start in this order. Ties keep their places. */
  public List<FileScanTask> byBounds(List<FileScanTask> files) {
    KeyAxis axis = new KeyAxis(keys);
    Comparator<KeyAxis.Point> points = Comparator.nullsFirst(axis);
    Comparator<PlacedFile> start =
        keys.get(0).descending
            ? Comparator.comparing(file -> file.range(axis).upper(), points.reversed())
            : Comparator.comparing(file -> file.range(axis).lower(), points);
    return files.stream()
        .map(task -> new PlacedFile(task, List.of(axis)))
        .sorted(start)
        .map(PlacedFile::task)
        .toList();
  }

  /** With columns by field id. */
  public RowOrder byIds() {
    return new RowOrder(
        kind, keys.stream().map(key -> key.named(new KeyName.Id(key.fieldId))).toList());
  }

  /** With columns by the names that a schema gives them. */
  public RowOrder byNames(Schema schema) {
    Map<Integer, Integer> parents = TypeUtil.indexParents(schema.asStruct());
    List<SortKey> named = new ArrayList<>();
    for (Key key : keys) {
      Deque<String> path = new ArrayDeque<>();
      for (Integer id = key.fieldId; id != null; id = parents.get(id)) {
        path.addFirst(schema.findField(id).name());
      }
      named.add(key.named(new KeyName.Named(List.copyOf(path))));
    }
    return new RowOrder(kind, named);
  }

  /** Whether rows in one of Iceberg's orders are in this order too. */
  public boolean leads(SortOrder other) {
    return !isCurve()
        && other.fields().size() >= keys.size()
        && IntStream.range(0, keys.size())
            .allMatch(i -> keys.get(i).isSameAs(other.fields().get(i)));
  }

  public boolean isSameAs(SortOrder other) {
    return other.fields().size() == keys.size() && leads(other);
  }

  /** Files' names hold it, so it must stay the same from release to release. */
  int checksum() {
    StringBuilder text = new StringBuilder(kind.name());
    for (Key key : keys) {
      text.append(' ').append(key.fieldId).append(' ').append(key.transform);
      text.append(key.descending ? 'D' : 'A').append(key.nullsFirst ? 'F' : 'L');
    }
    CRC32 sum = new CRC32();
    sum.update(text.toString().getBytes(StandardCharsets.UTF_8));
    return (int) sum.getValue();
  }
}
