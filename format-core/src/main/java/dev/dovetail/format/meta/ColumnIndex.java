package dev.dovetail.format.meta;

import java.util.List;

/** The statistics of a chunk's data pages. A page without bounds holds nulls alone. */
public record ColumnIndex(List<Statistics> pages, BoundaryOrder boundaryOrder) {

  /** How the minimums, and the maximums, of the pages with values follow each other. */
  public enum BoundaryOrder {
    UNORDERED,
    ASCENDING,
    DESCENDING
  }
}
