package dev.dovetail.engine.folder.internal.schema;

import dev.dovetail.format.schema.Field;
import dev.dovetail.format.schema.LogicalType;
import dev.dovetail.format.schema.Repetition;
import dev.dovetail.format.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A field as readers show it. A path of nodes' names leaves out the levels that only spell a list
 * or map, and calls their parts {@code element}, {@code key} and {@code value}.
 *
 * @param levels the Parquet fields that this node adds to a leaf's path, without their children:
 *     two for a standard list or a map, none for the root or a bare repeated field's list
 * @param column the position of its first leaf in the file that it was read from
 */
public record Node(String name, Kind kind, List<Field> levels, List<Node> children, int column) {
  public static final String ELEMENT = "element";
  public static final String KEY = "key";
  public static final String VALUE = "value";

  /** What a node's children are. */
  public enum Kind {
    LEAF,
    STRUCT,
    LIST,
    MAP,
    /** A struct whose fields only mean something together. */
    VARIANT
  }

  public static Node of(Schema schema) {
    return new NodeReader().root(schema);
  }

  public boolean nullable() {
    return !levels.isEmpty() && levels.get(0).repetition() == Repetition.OPTIONAL;
  }

  public Field.Leaf leaf() {
    return (Field.Leaf) levels.get(0);
  }

  /** Whether this is a column that its writer could give no type, because it held only nulls. */
  public boolean isUntyped() {
    return kind == Kind.LEAF && nullable() && leaf().logicalType() == LogicalType.Simple.NULL;
  }

  public @Nullable Node child(String childName) {
    for (Node child : children) {
      if (child.name.equals(childName)) {
        return child;
      }
    }
    return null;
  }

  /** The node at a path, unless it is absent or untyped. */
  public @Nullable Node find(List<String> path) {
    Node node = this;
    for (int i = 0; i < path.size() && node != null; i++) {
      node = node.child(path.get(i));
    }
    return node == null || node.isUntyped() ? null : node;
  }

  /** The path of a child of the node at {@code parent}. */
  public static List<String> path(List<String> parent, String name) {
    List<String> path = new ArrayList<>(parent);
    path.add(name);
    return path;
  }

  public List<Node> leaves() {
    if (kind == Kind.LEAF) {
      return List.of(this);
    }
    List<Node> leaves = new ArrayList<>();
    for (Node child : children) {
      leaves.addAll(child.leaves());
    }
    return leaves;
  }

  Node with(List<Field> newLevels, List<Node> newChildren) {
    return new Node(name, kind, newLevels, newChildren, column);
  }

  /** Whether the two differ at most in their own names, and in those of list and map levels. */
  public boolean sameAs(Node other) {
    if (kind != other.kind || levels.size() != other.levels.size()) {
      return false;
    }
    for (int i = 0; i < levels.size(); i++) {
      Field level = levels.get(i);
      if (!changed(level, other.levels.get(i).name(), level.repetition(), level.id())
          .equals(other.levels.get(i))) {
        return false;
      }
    }
    return hasSameChildrenAs(other);
  }

  boolean hasSameChildrenAs(Node other) {
    if (children.size() != other.children.size()) {
      return false;
    }
    for (int i = 0; i < children.size(); i++) {
      Node child = children.get(i);
      if (!child.name.equals(other.children.get(i).name) || !child.sameAs(other.children.get(i))) {
        return false;
      }
    }
    return true;
  }

  static Field changed(Field level, String name, Repetition repetition, @Nullable Integer id) {
    return level instanceof Field.Leaf leaf
        ? new Field.Leaf(name, repetition, leaf.logicalType(), id, leaf.type(), leaf.length())
        : new Field.Group(name, repetition, level.logicalType(), id, List.of());
  }

  /** The Parquet schema of a root. */
  public Schema toSchema() {
    return new Schema(name, fields());
  }

  private List<Field> fields() {
    if (kind == Kind.LEAF) {
      return levels;
    }
    List<Field> fields = new ArrayList<>();
    for (Node child : children) {
      fields.addAll(child.fields());
    }
    for (int i = levels.size() - 1; i >= 0; i--) {
      Field level = levels.get(i);
      fields =
          List.of(
              new Field.Group(
                  level.name(), level.repetition(), level.logicalType(), level.id(), fields));
    }
    return fields;
  }
}
