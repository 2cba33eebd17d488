package dev.dovetail.iceberg.internal.schema;

import dev.dovetail.format.schema.Field;
import dev.dovetail.format.schema.LegacyLists;
import dev.dovetail.format.schema.LogicalType.Simple;
import dev.dovetail.format.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.MappedFields;
import org.apache.iceberg.mapping.NameMapping;
import org.jspecify.annotations.Nullable;

/** Gives field ids to an imported file's schema, as Iceberg's readers do. */
public final class FieldIds {
  private FieldIds() {}

  /** A single id anywhere turns the name mapping off. */
  public static boolean anyIn(List<Field> fields) {
    return fields.stream()
        .anyMatch(
            field ->
                field.id() != null
                    || (field instanceof Field.Group group && anyIn(group.children())));
  }

  public static Schema byName(Schema file, NameMapping mapping) {
    return mapped(file, mapping::find);
  }

  /** As Trino reads a mapping. */
  static Schema byNameInAnyCase(Schema file, NameMapping mapping) {
    return mapped(file, byPathInAnyCase(mapping)::get);
  }

  static Map<String, MappedField> byPathInAnyCase(NameMapping mapping) {
    Map<String, MappedField> paths = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    index(mapping.asMappedFields(), "", paths);
    return paths;
  }

  private static void index(MappedFields fields, String prefix, Map<String, MappedField> paths) {
    for (MappedField field : fields.fields()) {
      for (String name : field.names()) {
        paths.putIfAbsent(prefix + name, field);
        if (field.nestedMapping() != null) {
          index(field.nestedMapping(), prefix + name + ".", paths);
        }
      }
    }
  }

  private static Schema mapped(Schema file, Function<String, @Nullable MappedField> mapping) {
    return new Schema(
        file.name(),
        LegacyLists.spelledOut(file).fields().stream()
            .map(field -> mapped(field, field.name(), mapping))
            .toList());
  }

  /** Numbers the top-level fields from 1. */
  static Schema byPosition(Schema file) {
    List<Field> fields = new ArrayList<>();
    for (Field field : file.fields()) {
      fields.add(withId(field, fields.size() + 1));
    }
    return new Schema(file.name(), fields);
  }

  /** A mapping calls the parts of lists and maps by Iceberg's names, whatever the file's are. */
  private static Field mapped(
      Field field, String path, Function<String, @Nullable MappedField> mapping) {
    MappedField found = mapping.apply(path);
    Integer id = found == null ? null : found.id();
    if (!(field instanceof Field.Group group)) {
      return withId(field, id);
    }
    boolean collection = group.logicalType() == Simple.LIST || group.logicalType() == Simple.MAP;
    List<Field> children = new ArrayList<>();
    for (Field child : group.children()) {
      if (!collection) {
        children.add(mapped(child, path + "." + child.name(), mapping));
      } else if (!(child instanceof Field.Group entry)) {
        children.add(mapped(child, path + ".element", mapping));
      } else {
        List<Field> parts = new ArrayList<>();
        for (Field part : entry.children()) {
          String name =
              group.logicalType() == Simple.LIST ? "element" : parts.isEmpty() ? "key" : "value";
          parts.add(mapped(part, path + "." + name, mapping));
        }
        children.add(copy(entry, null, parts));
      }
    }
    return copy(group, id, children);
  }

  private static Field withId(Field field, @Nullable Integer id) {
    return field instanceof Field.Leaf leaf
        ? new Field.Leaf(
            leaf.name(), leaf.repetition(), leaf.logicalType(), id, leaf.type(), leaf.length())
        : copy(field, id, ((Field.Group) field).children());
  }

  private static Field copy(Field group, @Nullable Integer id, List<Field> children) {
    return new Field.Group(group.name(), group.repetition(), group.logicalType(), id, children);
  }
}
