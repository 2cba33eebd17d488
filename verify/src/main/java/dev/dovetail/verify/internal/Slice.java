package dev.dovetail.verify.internal;

/** Consecutive rows of a row group. */
record Slice(StoredRowGroup group, long from, long rows) {
  boolean reachesEnd() {
    return from + rows == group.rows();
  }

  Layout layout() {
    return group.file().layout();
  }
}
