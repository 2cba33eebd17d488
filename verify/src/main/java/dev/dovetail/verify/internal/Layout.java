package dev.dovetail.verify.internal;

import dev.dovetail.verify.internal.Leaf.Kind;
import dev.dovetail.verify.internal.Leaf.Name;
import dev.dovetail.verify.internal.Leaf.Step;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.ListLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapKeyValueTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;
import org.jspecify.annotations.Nullable;

/** A file's leaves, with lists and maps resolved by the specification's compatibility rules. */
final class Layout {
  private static final String ELEMENT = "element";

  private final Calendar calendar;
  private final Map<List<Name>, Leaf> leaves = new LinkedHashMap<>();

  /** The way down to a field, as stored and as meant. */
  private record Trail(List<Type> fields, List<Step> steps) {
    Trail through(Type field) {
      return new Trail(Stream.concat(fields.stream(), Stream.of(field)).toList(), steps);
    }

    Trail then(Step step) {
      return new Trail(fields, Stream.concat(steps.stream(), Stream.of(step)).toList());
    }
  }

  Layout(MessageType schema, Calendar calendar) {
    this.calendar = calendar;
    addChildren(schema, new Trail(List.of(), List.of()));
  }

  Collection<Leaf> leaves() {
    return leaves.values();
  }

  @Nullable Leaf find(Leaf other) {
    return leaves.get(other.key());
  }

  private void addChildren(GroupType group, Trail trail) {
    Map<String, Integer> seen = new HashMap<>();
    for (Type child : group.getFields()) {
      addField(child, child.getName(), seen.merge(child.getName(), 1, Integer::sum) - 1, trail);
    }
  }

  private void addField(Type field, String name, int namesakes, Trail trail) {
    if (field.isRepetition(Repetition.REPEATED)) {
      addValue(
          field,
          ELEMENT,
          0,
          trail.then(new Step(new Name(name, namesakes, Kind.LIST, ""), false, true)));
    } else {
      addValue(field, name, namesakes, trail);
    }
  }

  /** If the field is repeated, the trail already holds the list whose element it is. */
  private void addValue(Type field, String name, int namesakes, Trail above) {
    Kind kind = kindOf(field);
    LogicalTypeAnnotation annotation =
        kind == Kind.STRUCT ? field.getLogicalTypeAnnotation() : null;
    Name id = new Name(name, namesakes, kind, Objects.toString(annotation, ""));
    Trail trail =
        above.through(field).then(new Step(id, field.isRepetition(Repetition.OPTIONAL), false));
    switch (kind) {
      case VALUE -> {
        Leaf leaf =
            new Leaf(
                leaves.size(),
                trail.fields(),
                trail.steps(),
                ValueType.of(field.asPrimitiveType(), calendar));
        leaves.put(leaf.key(), leaf);
      }
      case STRUCT -> addChildren(field.asGroupType(), trail);
      case LIST -> {
        Type repeated = field.asGroupType().getType(0);
        if (isElement(repeated, field.getName())) {
          addValue(repeated, ELEMENT, 0, trail);
        } else {
          addValue(repeated.asGroupType().getType(0), ELEMENT, 0, trail.through(repeated));
        }
      }
      case MAP -> {
        GroupType entry = field.asGroupType().getType(0).asGroupType();
        for (int i = 0; i < entry.getFieldCount(); i++) {
          addField(
              entry.getType(i), i == 0 ? "key" : "value", Math.max(0, i - 1), trail.through(entry));
        }
      }
    }
  }

  private static Kind kindOf(Type field) {
    if (field.isPrimitive()) {
      return Kind.VALUE;
    }
    List<Type> children = field.asGroupType().getFields();
    if (children.size() != 1 || !children.get(0).isRepetition(Repetition.REPEATED)) {
      return Kind.STRUCT;
    }
    LogicalTypeAnnotation annotation = field.getLogicalTypeAnnotation();
    if (annotation instanceof ListLogicalTypeAnnotation) {
      return Kind.LIST;
    }
    boolean map =
        annotation instanceof MapLogicalTypeAnnotation
            || annotation instanceof MapKeyValueTypeAnnotation;
    return map && !children.get(0).isPrimitive() ? Kind.MAP : Kind.STRUCT;
  }

  /** In the old two-level lists, the repeated field is the element rather than its wrapper. */
  private static boolean isElement(Type repeated, String listName) {
    return repeated.isPrimitive()
        || repeated.asGroupType().getFieldCount() != 1
        || repeated.asGroupType().getType(0).isRepetition(Repetition.REPEATED)
        || repeated.getName().equals("array")
        || repeated.getName().equals(listName + "_tuple");
  }
}
