package dev.dovetail.engine.folder.internal.keys;

import static dev.dovetail.engine.folder.internal.keys.PandasDialect.INDEX;
import static dev.dovetail.engine.folder.internal.keys.PandasDialect.METADATA;
import static dev.dovetail.engine.folder.internal.keys.PandasDialect.NUMPY_TYPE;
import static dev.dovetail.engine.folder.internal.keys.PandasDialect.PANDAS_TYPE;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dovetail.engine.folder.internal.schema.Node;
import dev.dovetail.engine.folder.internal.schema.Widening;
import dev.dovetail.format.schema.LogicalType;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The pandas key of one output. */
final class PandasDraft implements Dialect.Draft {
  private static final String ATTRIBUTES = "attributes";
  private static final String CATEGORIES = "num_categories";

  private final ObjectNode frame;
  private final Map<String, ObjectNode> columns = new LinkedHashMap<>();
  private final Set<String> indexColumns = new LinkedHashSet<>();

  /** Over all inputs, which bounds the number in any merged dictionary. */
  private final Map<String, Long> categories = new HashMap<>();

  /** The inputs' RangeIndexes joined, for as long as each goes on where the last stopped. */
  private @Nullable ObjectNode range;

  private long inputRows;
  private boolean reordered;

  PandasDraft(Node output, List<Dialect.Copy> copies) {
    frame = Json.parse(copies.get(0).value());
    for (Dialect.Copy copy : copies) {
      ObjectNode source = Json.parse(copy.value());
      PandasDialect.columns(source)
          .forEach(
              (name, column) -> {
                Node before = copy.schema().child(name);
                Node after = output.child(name);
                if (before == null && after == null) {
                  // A partition column, which only the folder's name holds.
                  columns.putIfAbsent(name, column);
                } else if (before != null
                    && after != null
                    && before.isUntyped() == after.isUntyped()) {
                  columns.putIfAbsent(name, retyped(column, before, after));
                }
              });
      source
          .path(INDEX)
          .valueStream()
          .filter(JsonNode::isTextual)
          .forEach(index -> indexColumns.add(index.asText()));
    }
    indexColumns.retainAll(columns.keySet());
  }

  private static ObjectNode retyped(ObjectNode column, Node before, Node after) {
    if (after.kind() != Node.Kind.LEAF) {
      return before.sameAs(after)
          ? column
          : column.put(PANDAS_TYPE, "object").put(NUMPY_TYPE, "object");
    }
    if (ArrowType.inferred(before).equals(ArrowType.inferred(after))
        || PandasDialect.isCategorical(column)) {
      return column;
    }
    if (after.leaf().logicalType() instanceof LogicalType.Decimal decimal) {
      column
          .putObject(METADATA)
          .put("precision", decimal.precision())
          .put("scale", decimal.scale());
      return column;
    }
    LogicalType.Int integer = Widening.integer(after.leaf());
    String nullable =
        integer == null ? "Float64" : (integer.signed() ? "Int" : "UInt") + integer.bits();
    String plain = nullable.toLowerCase(Locale.ROOT);
    boolean wasNullable =
        PandasDialect.NULLABLE_DTYPE.matcher(column.path(NUMPY_TYPE).asText()).matches();
    return column.put(PANDAS_TYPE, plain).put(NUMPY_TYPE, wasNullable ? nullable : plain);
  }

  @Override
  public void add(@Nullable String value, Node schema, long rowCount) {
    ObjectNode input = value == null ? Json.newObject() : Json.parse(value);
    if (!input.path(ATTRIBUTES).equals(frame.path(ATTRIBUTES))) {
      frame.remove(ATTRIBUTES);
    }
    PandasDialect.columns(input)
        .forEach(
            (name, column) ->
                categories.merge(name, column.path(METADATA).path(CATEGORIES).asLong(), Long::sum));
    range = reordered ? null : extendedRange(input.path(INDEX).path(0), rowCount);
    inputRows += rowCount;
  }

  /** A RangeIndex would give each row the label of another. */
  @Override
  public void reorder() {
    reordered = true;
  }

  private @Nullable ObjectNode extendedRange(JsonNode next, long rowCount) {
    if (!(next instanceof ObjectNode index)) {
      return null;
    }
    long start = index.path("start").asLong();
    long step = index.path("step").asLong();
    if (step == 0 || -Math.floorDiv(start - index.path("stop").asLong(), step) != rowCount) {
      return null;
    }
    if (inputRows == 0) {
      return index.put("stop", start + step * rowCount);
    }
    boolean follows =
        range != null
            && range.path("stop").asLong() == start
            && range.path("step").asLong() == step
            && range.path("name").equals(index.path("name"));
    return range != null && follows ? range.put("stop", start + step * rowCount) : null;
  }

  @Override
  public String finish(long rowCount) {
    boolean hadRange = frame.path(INDEX).path(0).isObject();
    ArrayNode index = frame.putArray(INDEX);
    indexColumns.forEach(index::add);
    if (index.isEmpty() && range != null && rowCount == inputRows) {
      index.add(range);
    } else if (index.isEmpty() && hadRange) {
      index
          .addObject()
          .put("kind", "range")
          .putNull("name")
          .put("start", 0)
          .put("stop", rowCount)
          .put("step", 1);
    }
    columns.forEach(
        (name, column) -> {
          if (PandasDialect.isCategorical(column) && !PandasDialect.isOrdered(column)) {
            long count = Math.min(Integer.MAX_VALUE, categories.getOrDefault(name, 0L));
            column
                .put(NUMPY_TYPE, "int32")
                .putObject(METADATA)
                .put(CATEGORIES, count)
                .put("ordered", false);
          }
        });
    frame.putArray("columns").addAll(columns.values());
    return Json.write(frame);
  }
}
