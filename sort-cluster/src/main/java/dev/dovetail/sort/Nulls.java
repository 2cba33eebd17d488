package dev.dovetail.sort;

import dev.dovetail.format.decode.HeldColumn;

/** Which rows of a key's column are null, and where they go. */
record Nulls(HeldColumn column, boolean first) {
  boolean contains(int row) {
    return column.entryOf(row) == HeldColumn.NULL;
  }

  /** The first byte of the row's normalized key, by which nulls and values also compare. */
  int marker(int row) {
    return !contains(row) ? Key.PRESENT : first ? Key.NULL_FIRST : Key.NULL_LAST;
  }
}
