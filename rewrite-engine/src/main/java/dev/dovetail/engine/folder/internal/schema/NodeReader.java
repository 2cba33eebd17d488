package dev.dovetail.engine.folder.internal.schema;

import dev.dovetail.format.schema.Field;
import dev.dovetail.format.schema.LegacyLists;
import dev.dovetail.format.schema.LogicalType;
import dev.dovetail.format.schema.PhysicalType;
import dev.dovetail.format.schema.Repetition;
import dev.dovetail.format.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Resolves lists and maps by the compatibility rules of Parquet's LogicalTypes.md. */
final class NodeReader {

  private static final Set<String> VARIANT_PARTS = Set.of("metadata", "value", "typed_value");

  private int column;

  Node root(Schema schema) {
    return new Node(schema.name(), Node.Kind.STRUCT, List.of(), members(schema.fields()), 0);
  }

  private List<Node> members(List<Field> fields) {
    List<Node> members = new ArrayList<>();
    for (Field field : fields) {
      members.add(member(field.name(), field));
    }
    return members;
  }

  /** A repeated field outside a list or map is a list by itself. */
  private Node member(String name, Field field) {
    if (field.repetition() != Repetition.REPEATED) {
      return value(name, field);
    }
    int first = column;
    return new Node(name, Node.Kind.LIST, List.of(), List.of(value(Node.ELEMENT, field)), first);
  }

  private Node value(String name, Field field) {
    if (!(field instanceof Field.Group group)) {
      return new Node(name, Node.Kind.LEAF, List.of(field), List.of(), column++);
    }
    int first = column;
    List<Field> children = group.children();
    if (children.size() == 1 && children.get(0).repetition() == Repetition.REPEATED) {
      Field repeated = children.get(0);
      List<Field> inner = repeated instanceof Field.Group entries ? entries.children() : List.of();
      if (group.logicalType() == LogicalType.Simple.LIST) {
        return LegacyLists.isElement(repeated, group.name())
            ? new Node(
                name, Node.Kind.LIST, levels(group), List.of(value(Node.ELEMENT, repeated)), first)
            : new Node(
                name,
                Node.Kind.LIST,
                levels(group, repeated),
                List.of(value(Node.ELEMENT, inner.get(0))),
                first);
      }
      if (group.logicalType() == LogicalType.Simple.MAP && !inner.isEmpty() && inner.size() <= 2) {
        List<Node> parts = new ArrayList<>();
        for (Field part : inner) {
          parts.add(member(parts.isEmpty() ? Node.KEY : Node.VALUE, part));
        }
        return new Node(name, Node.Kind.MAP, levels(group, repeated), parts, first);
      }
    }
    return new Node(
        name,
        isVariant(group) ? Node.Kind.VARIANT : Node.Kind.STRUCT,
        levels(group),
        members(children),
        first);
  }

  /** Spark 4.0 wrote variants without the annotation. */
  private static boolean isVariant(Field.Group group) {
    if (group.logicalType() instanceof LogicalType.Variant) {
      return true;
    }
    boolean hasMetadata = false;
    for (Field part : group.children()) {
      boolean binary =
          part instanceof Field.Leaf leaf
              && leaf.type() == PhysicalType.BYTE_ARRAY
              && leaf.logicalType() == LogicalType.Simple.NONE;
      if (!VARIANT_PARTS.contains(part.name()) || !(binary || part.name().equals("typed_value"))) {
        return false;
      }
      hasMetadata |= part.name().equals("metadata") && part.repetition() == Repetition.REQUIRED;
    }
    return hasMetadata && group.children().size() > 1;
  }

  private static List<Field> levels(Field group) {
    return List.of(Node.changed(group, group.name(), group.repetition(), group.id()));
  }

  /** The repeated level's annotation says nothing, and writers put various ones there. */
  private static List<Field> levels(Field outer, Field repeated) {
    return List.of(
        levels(outer).get(0),
        new Field.Group(
            repeated.name(),
            Repetition.REPEATED,
            LogicalType.Simple.NONE,
            repeated.id(),
            List.of()));
  }
}
