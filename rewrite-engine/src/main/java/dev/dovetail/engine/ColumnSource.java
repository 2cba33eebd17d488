package dev.dovetail.engine;

import dev.dovetail.format.read.InputChunk;
import dev.dovetail.format.read.InputRowGroup;
import dev.dovetail.format.spi.Fill;
import dev.dovetail.format.spi.Piece;
import dev.dovetail.format.values.RowSelection;
import dev.dovetail.format.values.RowSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where an output column's values come from in one input. Columns are positions among its leaves,
 * and rows are positions in the file, deleted ones included.
 */
public sealed interface ColumnSource {
  /** The input column that has to be read, or -1. */
  int columnRead();

  /**
   * An input column whose path has the same depth and the same repeated fields. The output may make
   * required fields optional, and may widen integers, floats and decimals of the same scale. It may
   * make optional fields required, and a null is then an error. Or it may add required groups to
   * the path, and change nothing else.
   */
  record Stored(int column) implements ColumnSource {
    @Override
    public int columnRead() {
      return column;
    }
  }

  /** Every row is filled in, as when the input lacks the whole top-level field. */
  record Missing(Fill fill) implements ColumnSource {
    @Override
    public int columnRead() {
      return -1;
    }
  }

  /**
   * The input has the first {@code depth} fields of the path, and the next is filled in wherever
   * its parent is present. The levels of {@code sibling}, a leaf under that parent, say where.
   */
  record MissingChild(int sibling, int depth, Fill fill) implements ColumnSource {
    @Override
    public int columnRead() {
      return sibling;
    }
  }

  /** A top-level primitive column whose nulls are filled in. */
  record Coalesced(int column, Fill fill) implements ColumnSource {
    @Override
    public int columnRead() {
      return column;
    }
  }

  /** Another source, in some of whose rows the optional field after the first depth is null. */
  record Nulled(ColumnSource base, RowSet rows, int depth) implements ColumnSource {
    @Override
    public int columnRead() {
      return base.columnRead();
    }
  }

  /**
   * Some rows of a row group.
   *
   * @param chunk the row group's chunk of {@link #columnRead}, if there is one
   */
  default Piece piece(InputRowGroup group, @Nullable InputChunk chunk, RowSelection rows) {
    long start = group.firstRow();
    if (this instanceof Missing missing) {
      return new Piece.Filled(rows, missing.fill.from(start));
    }
    if (this instanceof Nulled nulled) {
      Piece base = nulled.base.piece(group, chunk, rows);
      RowSet hit = rows.indexesOf(nulled.rows.range(start, start + rows.end()));
      return hit.isEmpty() ? base : new Piece.Nulled(base, hit, nulled.depth);
    }
    Piece.Slice slice = new Piece.Slice(Objects.requireNonNull(chunk), rows);
    if (this instanceof MissingChild child) {
      return new Piece.FilledChild(slice, child.depth, child.fill.from(start));
    }
    return this instanceof Coalesced coalesced
            && !(coalesced.fill instanceof Fill.Null)
            && chunk.statistics().nullCount() != 0
        ? new Piece.Coalesced(slice, coalesced.fill.from(start))
        : slice;
  }
}
