package dev.dovetail.engine;

/**
 * Where an output column's values come from in one input. Columns are positions among its leaves.
 */
public sealed interface ColumnSource {

  /**
   * An input column whose path has the same depth and the same repeated fields. The output may make
   * required fields optional, and may widen integers, floats and decimals of the same scale. Or it
   * may add required groups to the path, and change nothing else.
   */
  record Stored(int column) implements ColumnSource {}

  /** The input lacks the whole top-level field, so every row is null. */
  record Missing() implements ColumnSource {}

  /**
   * The input has the first {@code depth} fields of the path but not the next, which is null or
   * empty wherever its parent is present. The levels of {@code sibling}, a leaf under that parent,
   * say where.
   */
  record MissingChild(int sibling, int depth) implements ColumnSource {}
}
