package dev.dovetail.engine.folder.internal.schema;

import dev.dovetail.format.schema.Field;
import dev.dovetail.format.schema.Repetition;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The narrowest schema that holds the rows of two others unchanged. Null means that none does. */
public final class SchemaUnion {
  private SchemaUnion() {}

  /** Fields keep the order and spelling of {@code a}; those new in {@code b} follow. */
  public static @Nullable Node of(Node a, Node b) {
    if (a.sameAs(b)) {
      return a;
    }
    if (a.isUntyped() || b.isUntyped()) {
      return optional(a.isUntyped() ? b : a);
    }
    if (a.kind() != b.kind() || a.levels().size() != b.levels().size()) {
      return null;
    }
    List<Field> levels = new ArrayList<>();
    for (int i = 0; i < a.levels().size(); i++) {
      Field level = level(a.levels().get(i), b.levels().get(i));
      if (level == null) {
        return null;
      }
      levels.add(level);
    }
    List<Node> children =
        switch (a.kind()) {
          case LEAF -> List.of();
          case STRUCT -> byName(a, b);
          case LIST -> byPosition(a, b);
          case MAP -> keysAgree(a.children().get(0), b.children().get(0)) ? byPosition(a, b) : null;
          case VARIANT -> a.hasSameChildrenAs(b) ? a.children() : null;
        };
    return children == null ? null : a.with(levels, children);
  }

  private static @Nullable Field level(Field a, Field b) {
    boolean repeated = a.repetition() == Repetition.REPEATED;
    if (repeated != (b.repetition() == Repetition.REPEATED)
        || (a.id() != null && b.id() != null && !a.id().equals(b.id()))) {
      return null;
    }
    Field type;
    if (a instanceof Field.Leaf left && b instanceof Field.Leaf right) {
      type = Widening.of(left, right);
    } else {
      type = a.logicalType().equals(b.logicalType()) ? a : null;
    }
    Repetition repetition = a.repetition() == b.repetition() ? a.repetition() : Repetition.OPTIONAL;
    return type == null
        ? null
        : Node.changed(type, a.name(), repetition, a.id() != null ? a.id() : b.id());
  }

  /** A key may be widened, but gains no fields and does not become optional. */
  private static boolean keysAgree(Node a, Node b) {
    return a.kind() == Node.Kind.LEAF ? a.nullable() == b.nullable() : a.sameAs(b);
  }

  private static @Nullable List<Node> byPosition(Node a, Node b) {
    if (a.children().size() != b.children().size()) {
      return null;
    }
    List<Node> children = new ArrayList<>();
    for (int i = 0; i < a.children().size(); i++) {
      Node child = of(a.children().get(i), b.children().get(i));
      if (child == null) {
        return null;
      }
      children.add(child);
    }
    return children;
  }

  private static @Nullable List<Node> byName(Node a, Node b) {
    Map<String, Node> left = index(a);
    Map<String, Node> right = index(b);
    if (left.size() < a.children().size() || right.size() < b.children().size()) {
      return null;
    }
    List<Node> children = new ArrayList<>();
    for (Node own : a.children()) {
      Node other = right.remove(own.name());
      Node child = other == null ? optional(own) : of(own, other);
      if (child == null) {
        return null;
      }
      children.add(child);
    }
    for (Node added : right.values()) {
      Node child = optional(added);
      if (child == null || children.stream().anyMatch(own -> clash(own, added))) {
        return null;
      }
      children.add(child);
    }
    return children;
  }

  private static Map<String, Node> index(Node struct) {
    Map<String, Node> index = new LinkedHashMap<>();
    struct.children().forEach(child -> index.put(child.name(), child));
    return index;
  }

  /** Readers that ignore case, or go by field id, could not tell the two apart. */
  private static boolean clash(Node a, Node b) {
    Integer id = id(a);
    return a.name().equalsIgnoreCase(b.name()) || (id != null && id.equals(id(b)));
  }

  private static @Nullable Integer id(Node node) {
    return node.levels().isEmpty() ? null : node.levels().get(0).id();
  }

  /** A bare repeated field has no way to be null, only empty. */
  private static @Nullable Node optional(Node node) {
    if (node.levels().isEmpty() || node.levels().get(0).repetition() == Repetition.REPEATED) {
      return null;
    }
    List<Field> levels = new ArrayList<>(node.levels());
    Field outer = levels.get(0);
    levels.set(0, Node.changed(outer, outer.name(), Repetition.OPTIONAL, outer.id()));
    return node.with(levels, node.children());
  }
}
