package dev.dovetail.format.schema;

import java.util.ArrayList;
import java.util.List;

/** A leaf of a schema, with what follows from its place there. */
public final class Column {
  private final int index;
  private final List<Field> path;
  private final Field.Leaf leaf;
  private final int maxDefinitionLevel;
  private final int maxRepetitionLevel;
  private final ValueOrder order;

  Column(int index, List<Field> path) {
    this.index = index;
    this.path = List.copyOf(path);
    this.leaf = (Field.Leaf) path.get(path.size() - 1);
    this.maxDefinitionLevel = definitionLevelAt(path.size());
    this.maxRepetitionLevel = repetitionLevelAt(path.size());
    this.order = ValueOrder.of(leaf);
  }

  /** The position among the schema's leaves. */
  public int index() {
    return index;
  }

  /** The fields from the top-level one down to the leaf. */
  public List<Field> path() {
    return path;
  }

  public List<String> names() {
    List<String> names = new ArrayList<>(path.size());
    for (Field field : path) {
      names.add(field.name());
    }
    return names;
  }

  public Field.Leaf leaf() {
    return leaf;
  }

  public PhysicalType type() {
    return leaf.type();
  }

  /** The bytes of one decoded value (1 for a boolean), or 0 if they vary. */
  public int width() {
    return switch (leaf.type()) {
      case BOOLEAN -> 1;
      case INT32, FLOAT -> 4;
      case INT64, DOUBLE -> 8;
      case INT96 -> 12;
      case FIXED_LEN_BYTE_ARRAY -> leaf.length();
      case BYTE_ARRAY -> 0;
    };
  }

  public ValueOrder order() {
    return order;
  }

  /**
   * Whether the signed comparison behind Parquet's deprecated bounds ranks these values rightly.
   */
  public boolean signedOrderIsRight() {
    return switch (order) {
      case SIGNED_32, SIGNED_64, FLOAT, DOUBLE -> true;
      default -> type() == PhysicalType.BOOLEAN;
    };
  }

  public int maxDefinitionLevel() {
    return maxDefinitionLevel;
  }

  public int maxRepetitionLevel() {
    return maxRepetitionLevel;
  }

  public boolean isRepeated() {
    return maxRepetitionLevel > 0;
  }

  /** The definition level that says the first {@code depth} fields of the path are present. */
  public int definitionLevelAt(int depth) {
    return depth - count(Repetition.REQUIRED, depth);
  }

  /** The repetition level of the innermost repeated field among the first {@code depth}. */
  public int repetitionLevelAt(int depth) {
    return count(Repetition.REPEATED, depth);
  }

  private int count(Repetition repetition, int depth) {
    int count = 0;
    for (int i = 0; i < depth; i++) {
      count += path.get(i).repetition() == repetition ? 1 : 0;
    }
    return count;
  }

  /** Whether the same value has the same bytes, and the same rank, in both columns. */
  public boolean hasSameValuesAs(Column other) {
    return type() == other.type() && width() == other.width() && order == other.order;
  }

  /** Whether the same levels mean the same in both columns. Equal maximum levels do not show it. */
  public boolean hasSameLevelsAs(Column other) {
    if (path.size() != other.path.size()) {
      // The same field, with required groups added to spell out a list.
      return stepsWithLevels().equals(other.stepsWithLevels());
    }
    for (int i = 0; i < path.size(); i++) {
      if (path.get(i).repetition() != other.path.get(i).repetition()) {
        return false;
      }
    }
    return true;
  }

  private List<Repetition> stepsWithLevels() {
    return path.stream()
        .map(Field::repetition)
        .filter(step -> step != Repetition.REQUIRED)
        .toList();
  }

  /** The path with dots. It is for messages alone, since a name may hold a dot. */
  @Override
  public String toString() {
    return String.join(".", names());
  }
}
