package dev.dovetail.engine.folder.internal.keys;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dovetail.engine.folder.internal.schema.Node;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * GeoParquet's description of geometry columns: their meaning is kept, their summaries are merged.
 */
final class GeoDialect implements Dialect {
  private static final String COLUMNS = "columns";
  private static final String PRIMARY = "primary_column";
  private static final String BOX = "bbox";
  private static final String TYPES = "geometry_types";
  private static final String COVERING = "covering";

  /** Promises about rows, which hold for an output only if every input makes them. */
  private static final List<String> PROMISES = List.of(COVERING, "orientation", "geometry_type");

  @Override
  public Map<List<String>, String> meaning(Copy copy) {
    Map<List<String>, String> meaning = new HashMap<>();
    columns(copy.value())
        .forEach(
            (name, column) -> {
              Map<String, JsonNode> sorted = new TreeMap<>();
              column.remove(PROMISES).remove(List.of(BOX, TYPES)).forEachEntry(sorted::put);
              meaning.put(List.of(name), sorted.toString());
            });
    return meaning;
  }

  private static Map<String, ObjectNode> columns(String value) {
    Map<String, ObjectNode> columns = new LinkedHashMap<>();
    Json.object(Json.parse(value).path(COLUMNS))
        .forEachEntry((name, column) -> columns.put(name, Json.object(column)));
    return columns;
  }

  @Override
  public Draft draft(Node output, List<Copy> copies, Consumer<String> warnings) {
    Map<String, ObjectNode> described = new LinkedHashMap<>();
    copies.forEach(copy -> columns(copy.value()).forEach(described::putIfAbsent));
    described.keySet().removeIf(name -> output.child(name) == null);
    return new GeoDraft(output, Json.parse(copies.get(0).value()), described);
  }

  private static final class GeoDraft implements Draft {
    private final Node output;
    private final ObjectNode file;
    private final Map<String, ObjectNode> described;
    private final Map<String, ObjectNode> merged = new HashMap<>();
    private long inputRows;

    GeoDraft(Node output, ObjectNode file, Map<String, ObjectNode> described) {
      this.output = output;
      this.file = file;
      this.described = described;
    }

    @Override
    public void add(@Nullable String value, Node schema, long rowCount) {
      inputRows += rowCount;
      if (value != null && rowCount > 0) {
        columns(value).forEach((name, column) -> merged.merge(name, column, GeoDialect::union));
      }
    }

    @Override
    public @Nullable String finish(long rowCount) {
      if (described.isEmpty()) {
        return null;
      }
      ObjectNode columns = file.putObject(COLUMNS);
      described.forEach(
          (name, template) -> {
            ObjectNode column = merged.containsKey(name) ? merged.get(name) : template.without(BOX);
            // A box may be too wide, but the list of types must be exact or empty.
            if (rowCount != inputRows || !merged.containsKey(name)) {
              column.putArray(TYPES);
            }
            if (!coveringExists(column.path(COVERING))) {
              column.remove(COVERING);
            }
            columns.set(name, column);
          });
      if (!described.containsKey(file.path(PRIMARY).asText())) {
        file.put(PRIMARY, described.keySet().iterator().next());
      }
      return Json.write(file);
    }

    private boolean coveringExists(JsonNode covering) {
      return covering
          .path(BOX)
          .valueStream()
          .allMatch(path -> output.find(path.valueStream().map(JsonNode::asText).toList()) != null);
    }
  }

  private static ObjectNode union(ObjectNode into, ObjectNode next) {
    for (String promise : PROMISES) {
      if (!into.path(promise).equals(next.path(promise))) {
        into.remove(promise);
      }
    }
    Set<String> types = new TreeSet<>();
    if (!into.path(TYPES).isEmpty() && !next.path(TYPES).isEmpty()) {
      Stream.of(into, next)
          .flatMap(column -> column.path(TYPES).valueStream())
          .forEach(type -> types.add(type.asText()));
    }
    types.forEach(into.putArray(TYPES)::add);

    JsonNode a = into.path(BOX);
    JsonNode b = next.path(BOX);
    into.remove(BOX);
    if (a.size() == b.size() && isPlainBox(a) && isPlainBox(b)) {
      ArrayNode box = into.putArray(BOX);
      for (int i = 0; i < a.size(); i++) {
        double x = a.get(i).doubleValue();
        double y = b.get(i).doubleValue();
        box.add(i < a.size() / 2 ? Math.min(x, y) : Math.max(x, y));
      }
    }
    return into;
  }

  /** A minimum above its maximum wraps around the antimeridian; NaN fails the test too. */
  private static boolean isPlainBox(JsonNode box) {
    int axes = box.size() / 2;
    return box.isArray()
        && axes >= 2
        && box.size() % 2 == 0
        && box.valueStream().allMatch(JsonNode::isNumber)
        && IntStream.range(0, axes)
            .allMatch(i -> box.get(i).doubleValue() <= box.get(i + axes).doubleValue());
  }
}
