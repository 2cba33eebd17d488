package dev.dovetail.format.schema;

import dev.dovetail.format.schema.LogicalType.Simple;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The lists of older writers, which leave out one or two of the three levels. */
public final class LegacyLists {
  private LegacyLists() {}

  /** Whether a list's repeated field is itself the element, by Parquet's rules for old files. */
  public static boolean isElement(Field repeated, String listName) {
    return !(repeated instanceof Field.Group group)
        || group.children().size() != 1
        || group.children().get(0).repetition() == Repetition.REPEATED
        || group.name().equals("array")
        || group.name().equals(listName + "_tuple");
  }

  /** Gives every list three levels. The added fields are required, so all pages still fit. */
  public static Schema spelledOut(Schema schema) {
    return new Schema(schema.name(), members(schema.fields()));
  }

  private static List<Field> members(List<Field> fields) {
    return fields.stream().map(LegacyLists::member).toList();
  }

  private static Field member(Field field) {
    if (field.repetition() == Repetition.REPEATED) {
      return new Field.Group(
          field.name(), Repetition.REQUIRED, Simple.LIST, field.id(), wrapped(field, null));
    }
    return field instanceof Field.Group group ? withChildren(group, children(group)) : field;
  }

  private static List<Field> children(Field.Group group) {
    List<Field> children = group.children();
    if (children.size() == 1 && children.get(0).repetition() == Repetition.REPEATED) {
      Field repeated = children.get(0);
      boolean isList = group.logicalType() == Simple.LIST;
      if (isList && isElement(repeated, group.name())) {
        return wrapped(repeated, repeated.id());
      }
      if ((isList || group.logicalType() == Simple.MAP) && repeated instanceof Field.Group entry) {
        return List.of(withChildren(entry, members(entry.children())));
      }
    }
    return members(children);
  }

  /** The middle level of a list whose element is this repeated field. */
  private static List<Field> wrapped(Field repeated, @Nullable Integer id) {
    Field element =
        repeated instanceof Field.Leaf leaf
            ? new Field.Leaf(
                "element", Repetition.REQUIRED, leaf.logicalType(), id, leaf.type(), leaf.length())
            : new Field.Group(
                "element",
                Repetition.REQUIRED,
                repeated.logicalType(),
                id,
                children((Field.Group) repeated));
    return List.of(
        new Field.Group("list", Repetition.REPEATED, Simple.NONE, null, List.of(element)));
  }

  private static Field withChildren(Field.Group group, List<Field> children) {
    return new Field.Group(
        group.name(), group.repetition(), group.logicalType(), group.id(), children);
  }
}
