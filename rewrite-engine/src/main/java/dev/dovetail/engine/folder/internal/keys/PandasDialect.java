package dev.dovetail.engine.folder.internal.keys;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dovetail.engine.folder.internal.schema.Node;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** The dtypes and index with which pandas restores a data frame. */
final class PandasDialect implements Dialect {
  static final String PANDAS_TYPE = "pandas_type";
  static final String NUMPY_TYPE = "numpy_type";
  static final String METADATA = "metadata";
  static final String INDEX = "index_columns";

  static final Pattern NULLABLE_DTYPE = Pattern.compile("U?Int\\d+|Float\\d+|boolean");
  private static final Pattern INFERRED_DTYPE =
      Pattern.compile("bool|u?int\\d+|float\\d+|object|str|datetime64\\[\\w+]");

  @Override
  public Map<List<String>, String> meaning(Copy copy) {
    ObjectNode frame = Json.parse(copy.value());
    Map<List<String>, String> meaning = new HashMap<>();
    columns(frame)
        .forEach(
            (name, column) -> {
              String dtype = column.path(NUMPY_TYPE).asText();
              if (isCategorical(column)) {
                meaning.put(
                    List.of(name), isOrdered(column) ? "ordered categorical" : "categorical");
              } else if (column.path(METADATA).hasNonNull("timezone")) {
                meaning.put(List.of(name), column.path(METADATA).path("timezone").asText());
              } else if (!INFERRED_DTYPE.matcher(dtype).matches()) {
                meaning.put(
                    List.of(name), NULLABLE_DTYPE.matcher(dtype).matches() ? "nullable" : dtype);
              }
            });
    for (int level = 0; level < frame.path(INDEX).size(); level++) {
      JsonNode index = frame.path(INDEX).path(level);
      if (index.isTextual()) {
        meaning.merge(List.of(index.asText()), " index level " + level, String::concat);
      }
    }
    return meaning;
  }

  @Override
  public Set<List<String>> orderedCategoricals(Copy copy) {
    Set<List<String>> paths = new HashSet<>();
    columns(Json.parse(copy.value()))
        .forEach(
            (name, column) -> {
              if (isCategorical(column) && isOrdered(column)) {
                paths.add(List.of(name));
              }
            });
    return paths;
  }

  @Override
  public Draft draft(Node output, List<Copy> copies, Consumer<String> warnings) {
    return new PandasDraft(output, copies);
  }

  static Map<String, ObjectNode> columns(ObjectNode frame) {
    Map<String, ObjectNode> columns = new LinkedHashMap<>();
    for (JsonNode column : frame.path("columns")) {
      columns.put(
          column.path(column.has("field_name") ? "field_name" : "name").asText(),
          Json.object(column));
    }
    return columns;
  }

  static boolean isCategorical(JsonNode column) {
    return column.path(PANDAS_TYPE).asText().equals("categorical");
  }

  static boolean isOrdered(JsonNode column) {
    return column.path(METADATA).path("ordered").asBoolean();
  }
}
