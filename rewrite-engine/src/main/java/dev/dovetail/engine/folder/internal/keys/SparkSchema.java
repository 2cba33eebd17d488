package dev.dovetail.engine.folder.internal.keys;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.dovetail.engine.folder.internal.schema.Node;
import dev.dovetail.engine.folder.internal.schema.Widening;
import dev.dovetail.format.schema.Field;
import dev.dovetail.format.schema.LogicalType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What Spark's JSON schemas add to the Parquet schemas of their files, field by field. */
final class SparkSchema {
  /** Field metadata by which Spark pads or compares strings. */
  private static final List<String> METADATA_WITH_MEANING =
      List.of("__CHAR_VARCHAR_TYPE_STRING", "__COLLATIONS");

  /**
   * The type is null where Spark would infer it anyway; intervals and user-defined types it would
   * not.
   */
  private record Note(Node source, @Nullable JsonNode type, JsonNode metadata) {}

  private final Map<List<String>, Note> notes = new HashMap<>();

  SparkSchema(List<Dialect.Copy> copies) {
    for (Dialect.Copy copy : copies) {
      ObjectNode root = Json.parse(copy.value());
      if (!isInferred(root, copy.schema())) {
        throw new UnusableKeyException("not a struct");
      }
      read(root, Json.newObject(), copy.schema(), List.of());
    }
  }

  private void read(JsonNode type, JsonNode metadata, Node node, List<String> path) {
    boolean inferred = isInferred(type, node);
    if (!node.isUntyped()) {
      notes.putIfAbsent(path, new Note(node, inferred ? null : type, metadata));
    }
    if (!inferred || node.kind() == Node.Kind.VARIANT) {
      return;
    }
    if (node.kind() != Node.Kind.STRUCT) {
      for (Node child : node.children()) {
        read(
            type.path(child.name() + "Type"),
            Json.newObject(),
            child,
            Node.path(path, child.name()));
      }
      return;
    }
    if (type.path("fields").size() != node.children().size()) {
      throw new UnusableKeyException("other fields than the file's");
    }
    for (int i = 0; i < node.children().size(); i++) {
      Node child = node.children().get(i);
      JsonNode field = type.path("fields").path(i);
      if (!field.path("name").asText().equals(child.name())) {
        throw new UnusableKeyException("other fields than the file's");
      }
      read(field.path("type"), field.path("metadata"), child, Node.path(path, child.name()));
    }
  }

  private static boolean isInferred(JsonNode type, Node node) {
    return (type.isObject() ? type.path("type") : type).asText().equals(inferredType(node));
  }

  Map<List<String>, String> meaning() {
    Map<List<String>, String> meaning = new HashMap<>();
    notes.forEach(
        (path, note) -> {
          StringBuilder text = new StringBuilder(Objects.toString(note.type(), ""));
          METADATA_WITH_MEANING.forEach(key -> text.append(note.metadata().path(key)));
          if (!text.isEmpty()) {
            meaning.put(path, text.toString());
          }
        });
    return meaning;
  }

  String write(Node root) {
    return Json.write(type(root, List.of()));
  }

  private JsonNode type(Node node, List<String> path) {
    Note note = notes.get(path);
    if (note != null
        && note.type() != null
        && note.source().leaves().size() == node.leaves().size()) {
      return note.type();
    }
    String name = inferredType(node);
    if (name == null) {
      throw new UnusableKeyException("Spark has no type for " + path);
    }
    if (node.kind() == Node.Kind.LEAF || node.kind() == Node.Kind.VARIANT) {
      return TextNode.valueOf(name);
    }
    ObjectNode type = Json.newObject().put("type", name);
    for (Node child : node.children()) {
      List<String> childPath = Node.path(path, child.name());
      if (node.kind() == Node.Kind.STRUCT) {
        Note own = notes.get(childPath);
        ObjectNode field = type.withArrayProperty("fields").addObject().put("name", child.name());
        field.set("type", type(child, childPath));
        field.put("nullable", child.nullable());
        field.set(
            "metadata",
            own != null && own.metadata().isObject() ? own.metadata() : Json.newObject());
      } else {
        type.set(child.name() + "Type", type(child, childPath));
        if (!child.name().equals(Node.KEY)) {
          type.put(
              node.kind() == Node.Kind.LIST ? "containsNull" : "valueContainsNull",
              child.nullable());
        }
      }
    }
    return type;
  }

  private static @Nullable String inferredType(Node node) {
    return switch (node.kind()) {
      case STRUCT -> "struct";
      case LIST -> "array";
      case MAP -> node.children().size() == 2 ? "map" : null;
      case VARIANT -> "variant";
      case LEAF -> inferredType(node.leaf());
    };
  }

  private static @Nullable String inferredType(Field.Leaf leaf) {
    LogicalType type = leaf.logicalType();
    LogicalType.Int integer = Widening.integer(leaf);
    if (integer != null) {
      return switch (integer.signed() ? integer.bits() : 2 * integer.bits()) {
        case 8 -> "byte";
        case 16 -> "short";
        case 32 -> "integer";
        case 64 -> "long";
        default -> "decimal(20,0)";
      };
    }
    if (type instanceof LogicalType.Decimal decimal) {
      return "decimal(" + decimal.precision() + "," + decimal.scale() + ")";
    }
    if (type instanceof LogicalType.Timestamp timestamp
        && timestamp.unit() != LogicalType.Unit.NANOS) {
      return timestamp.utc() ? "timestamp" : "timestamp_ntz";
    }
    if (!(type instanceof LogicalType.Simple simple)) {
      return null;
    }
    return switch (simple) {
      case STRING, ENUM, JSON -> "string";
      case DATE -> "date";
      case NONE ->
          switch (leaf.type()) {
            case BOOLEAN -> "boolean";
            case FLOAT -> "float";
            case DOUBLE -> "double";
            case INT96 -> "timestamp";
            default -> "binary";
          };
      default -> null;
    };
  }
}
