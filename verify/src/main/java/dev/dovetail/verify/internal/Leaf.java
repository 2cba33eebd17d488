package dev.dovetail.verify.internal;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.parquet.schema.Type;

/**
 * A leaf column, described so that the spellings of lists and maps, and the choice between required
 * and optional, do not show.
 *
 * <p>Its <em>depths</em> take the place of definition levels. They count as if every step were
 * optional: one for a step that is not null, and one more for a list or map that has an item.
 */
final class Leaf {
  /** What a step holds. */
  enum Kind {
    VALUE,
    STRUCT,
    LIST,
    MAP
  }

  /** What identifies a step. A group's annotation, such as VARIANT, is part of that. */
  record Name(String text, int namesakesBefore, Kind kind, String annotation) {}

  /** {@code bare} marks a repeated field outside a list, which can be empty but never null. */
  record Step(Name name, boolean optional, boolean bare) {
    boolean repeats() {
      return name.kind() == Kind.LIST || name.kind() == Kind.MAP;
    }
  }

  private final int index;
  private final List<Type> fields;
  private final List<Step> steps;
  private final List<Name> key;
  private final ValueType type;

  Leaf(int index, List<Type> fields, List<Step> steps, ValueType type) {
    this.index = index;
    this.fields = fields;
    this.steps = steps;
    this.key = steps.stream().map(Step::name).toList();
    this.type = type;
  }

  /** The position of its chunk in a row group. */
  int index() {
    return index;
  }

  /** The fields as the footer has them, from the top-level one down. */
  List<Type> fields() {
    return fields;
  }

  List<String> storedPath() {
    return fields.stream().map(Type::getName).toList();
  }

  List<Step> steps() {
    return steps;
  }

  /** Equal for the same column of two files. */
  List<Name> key() {
    return key;
  }

  ValueType type() {
    return type;
  }

  /** The depth that each definition level stands for. */
  int[] depths() {
    IntStream.Builder depths = IntStream.builder();
    int depth = 0;
    for (Step step : steps) {
      if (step.optional()) {
        depths.add(depth);
      }
      depth++;
      if (step.repeats()) {
        depths.add(depth++);
      }
    }
    return depths.add(depth).build().toArray();
  }

  int repeatsAmongFirst(int stepCount) {
    return (int) steps.stream().limit(stepCount).filter(Step::repeats).count();
  }

  /** What an entry without a value says, for a message. */
  String showAbsence(int depth) {
    int left = depth;
    for (int i = 0; i < steps.size() - 1; i++) {
      if (left-- == 0) {
        return "null for all of " + dotted(i + 1);
      }
      if (steps.get(i).repeats() && left-- == 0) {
        return "no items in " + dotted(i + 1);
      }
    }
    return "null";
  }

  private String dotted(int stepCount) {
    return key.stream().limit(stepCount).map(Name::text).collect(Collectors.joining("."));
  }

  @Override
  public String toString() {
    return dotted(key.size());
  }
}
