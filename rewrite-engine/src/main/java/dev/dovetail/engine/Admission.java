package dev.dovetail.engine;

import dev.dovetail.format.schema.Column;
import dev.dovetail.format.values.RowSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** What becomes of one input. */
public sealed interface Admission {

  /** The file is left alone, and reported. */
  record Skip(String reason) implements Admission {}

  /**
   * The file's rows go to outputs of this shape.
   *
   * @param columns where each column of the shape's schema comes from
   * @param nanFreeColumns positions of input columns that are known from elsewhere to hold no NaN
   * @param deleted positions in the file of the rows to leave out
   */
  record Rewrite(
      OutputShape shape, List<ColumnSource> columns, Set<Integer> nanFreeColumns, RowSet deleted)
      implements Admission {

    /** Keeps every row. */
    public Rewrite(OutputShape shape, List<ColumnSource> columns, Set<Integer> nanFreeColumns) {
      this(shape, columns, nanFreeColumns, RowSet.EMPTY);
    }

    /** Leaves out these rows too. */
    public Rewrite without(RowSet rows) {
      return new Rewrite(shape, columns, nanFreeColumns, deleted.union(rows));
    }

    /** For an input whose columns are the shape's, in the same order. */
    public static Rewrite sameColumns(OutputShape shape, Set<Integer> nanFreeColumns) {
      List<ColumnSource> columns = new ArrayList<>();
      for (Column column : shape.schema().columns()) {
        columns.add(new ColumnSource.Stored(column.index()));
      }
      return new Rewrite(shape, columns, nanFreeColumns);
    }
  }
}
