package dev.dovetail.format.order;

import dev.dovetail.format.schema.Column;
import dev.dovetail.format.schema.ValueOrder;
import dev.dovetail.format.values.Values;

/** Maps a column's values to those that are compared in their place. Many threads call it. */
public interface KeyTransform {
  /** Supplies the transforms that an order names. */
  @FunctionalInterface
  interface Source {
    Source NONE =
        (transform, column) -> {
          throw new IllegalArgumentException(
              "the transform " + transform + " of '" + column + "' needs dovetail-table-iceberg");
        };

    /**
     * The transform for one column, in the type that the output gives it.
     *
     * @throws IllegalArgumentException if it does not apply to that type
     */
    KeyTransform of(SortKey.Transform transform, Column column);
  }

  /** How results compare; never {@code NONE}. */
  ValueOrder order();

  /** The bytes of one result, or 0 if they vary. */
  int width();

  /**
   * Adds one result for each value. The values may be a dictionary's entries, and may include zeros
   * that stand in for nulls, whose results are ignored.
   */
  void apply(Values values, Values results);
}
