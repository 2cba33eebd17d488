package dev.dovetail.engine.internal;

import dev.dovetail.format.values.RowSelection;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * Some rows of one row group that are to be sorted. It holds no footer.
 *
 * @param isWhole whether they are all of its rows but the deleted ones
 */
record SortPart(SortInput input, int rowGroup, RowSelection rows, boolean isWhole, Costs costs) {
  /**
   * In bytes.
   *
   * @param footer what the part takes of a batch, however few its rows
   * @param weightPerRow what each row takes of it
   * @param inputPerRow what a row stands for in reports, which differs once it has been spilled
   */
  record Costs(long footer, double weightPerRow, double storedPerRow, double inputPerRow) {}

  long rowCount() {
    return rows.count();
  }

  double weight() {
    return weightOf(rowCount());
  }

  double weightOf(long rowCount) {
    return (double) costs.footer + costs.weightPerRow * (double) rowCount;
  }

  /** How many rows have a weight. */
  long rowsIn(double weight) {
    return (long) (weight / costs.weightPerRow);
  }

  double storedBytes() {
    return costs.storedPerRow * (double) rowCount();
  }

  double inputBytes() {
    return costs.inputPerRow * (double) rowCount();
  }

  /** The rows from one up to another, counted among its own. */
  SortPart slice(long from, long to) {
    if (from == 0 && to == rowCount()) {
      return this;
    }
    RowSelection some = rows.withRange(rows.head(from).end(), rows.head(to).end());
    return new SortPart(input, rowGroup, some, false, costs);
  }

  static long rowCount(List<SortPart> parts) {
    return parts.stream().mapToLong(SortPart::rowCount).sum();
  }

  static double sum(List<SortPart> parts, ToDoubleFunction<SortPart> quantity) {
    return parts.stream().mapToDouble(quantity).sum();
  }

  /** The number of each part's first row among all, and then the number of rows. */
  static long[] firstRows(List<SortPart> parts) {
    long[] firstRows = new long[parts.size() + 1];
    for (int i = 0; i < parts.size(); i++) {
      firstRows[i + 1] = firstRows[i] + parts.get(i).rowCount();
    }
    return firstRows;
  }
}
