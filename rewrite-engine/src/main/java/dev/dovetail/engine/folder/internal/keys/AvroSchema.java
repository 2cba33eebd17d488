package dev.dovetail.engine.folder.internal.keys;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dovetail.engine.folder.internal.schema.Node;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Takes dropped fields out of the Avro schema that parquet-avro keeps in the footer. */
final class AvroSchema {
  private static final Set<String> PRIMITIVES =
      Set.of("null", "boolean", "int", "long", "float", "double", "bytes", "string");

  private AvroSchema() {}

  /**
   * Null if the output is more than a projection of the stored schema, or if the Avro schema refers
   * to a type by name, whose definition may be dropped or shared.
   */
  static @Nullable String project(String value, Node stored, Node output) {
    try {
      ObjectNode schema = Json.parse(value);
      prune(schema, stored, output);
      return Json.write(schema);
    } catch (UnusableKeyException e) {
      return null;
    }
  }

  private static void prune(JsonNode type, @Nullable Node stored, @Nullable Node output) {
    if (stored == null || output == null || stored.nullable() != output.nullable()) {
      throw new UnusableKeyException("not a projection");
    }
    JsonNode actual = withoutNull(type);
    if (output.kind() == Node.Kind.LEAF) {
      if (!stored.sameAs(output) || (actual.isTextual() && !PRIMITIVES.contains(actual.asText()))) {
        throw new UnusableKeyException("a widened or named type");
      }
      return;
    }
    switch (actual.path("type").asText()) {
      case "array" ->
          prune(actual.path("items"), stored.child(Node.ELEMENT), output.child(Node.ELEMENT));
      case "map" ->
          prune(actual.path("values"), stored.child(Node.VALUE), output.child(Node.VALUE));
      case "record" -> pruneFields(actual.path("fields"), stored, output);
      default -> throw new UnusableKeyException("a union or named type");
    }
  }

  private static void pruneFields(JsonNode fields, Node stored, Node output) {
    for (Iterator<JsonNode> each = fields.iterator(); each.hasNext(); ) {
      ObjectNode field = Json.object(each.next());
      Node before = stored.child(field.path("name").asText());
      Node after = output.child(field.path("name").asText());
      if (after == null) {
        each.remove();
      } else {
        prune(field.path("type"), before, after);
        if (before != null && !before.sameAs(after) && !field.path("default").isNull()) {
          field.remove("default");
        }
      }
    }
    if (fields.size() != output.children().size()) {
      throw new UnusableKeyException("not a projection");
    }
  }

  private static JsonNode withoutNull(JsonNode type) {
    if (!type.isArray()) {
      return type;
    }
    List<JsonNode> branches =
        type.valueStream().filter(branch -> !branch.asText().equals("null")).toList();
    return branches.size() == 1 ? branches.get(0) : type;
  }
}
