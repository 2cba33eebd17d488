package dev.dovetail.iceberg.internal.schema;

import dev.dovetail.format.schema.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where files of one Parquet schema store a table's columns. */
public sealed interface ColumnMatch {
  /** A place for each wanted column, in their order. */
  record Found(List<Place> places) implements ColumnMatch {}

  /** The bytes do not mean what the table's would, so Iceberg's reader has to convert them. */
  record Foreign(String reason) implements ColumnMatch {}

  /** Readers disagree on the values; see {@link ReaderDisputes}. */
  record Ambiguous(String reason) implements ColumnMatch {}

  /**
   * How much of a wanted column's path the file has.
   *
   * @param depth the number of its fields, from the top, that the file has
   * @param leaf the stored column if it has them all, else one under them; null at depth 0
   */
  record Place(int depth, @Nullable Column leaf) {}
}
