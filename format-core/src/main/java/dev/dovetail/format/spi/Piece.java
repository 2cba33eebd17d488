package dev.dovetail.format.spi;

import dev.dovetail.format.read.InputChunk;
import dev.dovetail.format.read.PageReader;
import dev.dovetail.format.read.RowRangeReader;
import dev.dovetail.format.values.RowSelection;
import dev.dovetail.format.values.RowSet;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some rows of one output column. {@link dev.dovetail.format.decode.PieceDecoder} gives the values
 * of any kind.
 */
public sealed interface Piece {
  /** The rows that it adds to the output. */
  long rowCount();

  /** At most about this many of its levels have a value. */
  long expectedValues();

  /** The input rows whose levels it has, or null if it reads none. */
  @Nullable Slice levelSource();

  /** Input chunks whose page format, encodings and bloom filters the output should take after. */
  default List<Slice> models() {
    return this instanceof Slice slice ? List.of(slice) : List.of();
  }

  /** Rows of an input chunk. Its column may have a narrower type, or other optional fields. */
  record Slice(InputChunk chunk, RowSelection rows) implements Piece {
    @Override
    public long rowCount() {
      return rows.count();
    }

    @Override
    public long expectedValues() {
      return share(chunk.metadata().valueCount());
    }

    @Override
    public Slice levelSource() {
      return this;
    }

    public boolean isWholeChunk() {
      return rows.count() == chunk.rowCount();
    }

    /** This slice's share of the chunk's stored bytes. */
    public long storedSize() {
      return share(chunk.metadata().storedSize());
    }

    /** This slice's share of a quantity of the whole chunk, going by rows. */
    public long share(long ofChunk) {
      return isWholeChunk()
          ? ofChunk
          : Math.round((double) ofChunk * rows.count() / chunk.rowCount());
    }

    /**
     * Hands each page whose rows are all wanted to {@code pages}, and the wanted rows that this
     * leaves to {@code batches}.
     */
    public void read(
        PageReader reader, RowRangeReader.PageHandler pages, RowRangeReader.BatchHandler batches)
        throws IOException {
      new RowRangeReader(reader, chunk).read(rows, pages, batches);
    }
  }

  /** Rows of an input that lacks the column's top-level field. */
  record Filled(RowSelection rows, Fill fill) implements Piece {
    @Override
    public long rowCount() {
      return rows.count();
    }

    @Override
    public long expectedValues() {
      return fill instanceof Fill.Null ? 0 : rows.count();
    }

    @Override
    public @Nullable Slice levelSource() {
      return null;
    }
  }

  /**
   * Rows in which the first {@code depth} fields of the column's path are as in {@code sibling},
   * and the next is filled in.
   */
  record FilledChild(Slice sibling, int depth, Fill fill) implements Piece {
    @Override
    public long rowCount() {
      return sibling.rowCount();
    }

    @Override
    public long expectedValues() {
      return fill instanceof Fill.Null ? 0 : sibling.expectedValues();
    }

    @Override
    public Slice levelSource() {
      return sibling;
    }
  }

  /** Rows of a top-level primitive column, with its nulls filled in. */
  record Coalesced(Slice stored, Fill fill) implements Piece {
    @Override
    public long rowCount() {
      return stored.rowCount();
    }

    @Override
    public long expectedValues() {
      return stored.rowCount();
    }

    @Override
    public Slice levelSource() {
      return stored;
    }
  }

  /**
   * Another piece, in some of whose rows the optional field after the first {@code depth} is null.
   *
   * @param rows counted among the piece's own
   */
  record Nulled(Piece base, RowSet rows, int depth) implements Piece {
    @Override
    public long rowCount() {
      return base.rowCount();
    }

    @Override
    public long expectedValues() {
      return base.expectedValues();
    }

    @Override
    public @Nullable Slice levelSource() {
      return base.levelSource();
    }
  }

  /**
   * Rows of several inputs that have been decoded and put in another order.
   *
   * @param inputBytes the stored bytes that they stand for
   * @param models known by their footers alone
   */
  record Gathered(
      Rows rows, long rowCount, long expectedValues, long inputBytes, List<Slice> models)
      implements Piece {
    /** Hands the rows over, as the output column. */
    @FunctionalInterface
    public interface Rows {
      void read(RowRangeReader.BatchHandler out) throws IOException;
    }

    @Override
    public @Nullable Slice levelSource() {
      return null;
    }
  }
}
