package dev.dovetail.format.schema;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The fields of a file. The root's name means nothing to readers, so equality ignores it. */
public final class Schema {
  private final String name;
  private final List<Field> fields;
  private final List<Column> columns;

  public Schema(String name, List<Field> fields) {
    this.name = name;
    this.fields = List.copyOf(fields);
    List<Column> leaves = new ArrayList<>();
    collect(this.fields, new ArrayList<>(), leaves);
    this.columns = List.copyOf(leaves);
  }

  private static void collect(List<Field> fields, List<Field> path, List<Column> leaves) {
    for (Field field : fields) {
      path.add(field);
      if (field instanceof Field.Group group) {
        collect(group.children(), path, leaves);
      } else {
        leaves.add(new Column(leaves.size(), path));
      }
      path.remove(path.size() - 1);
    }
  }

  public String name() {
    return name;
  }

  public List<Field> fields() {
    return fields;
  }

  /** The leaves, in the order of a row group's chunks. */
  public List<Column> columns() {
    return columns;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other || (other instanceof Schema schema && fields.equals(schema.fields));
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
  }

  @Override
  public String toString() {
    return fields.toString();
  }
}
