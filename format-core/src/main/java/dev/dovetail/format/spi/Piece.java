package dev.dovetail.format.spi;

import dev.dovetail.format.read.InputChunk;
import dev.dovetail.format.read.PageReader;
import dev.dovetail.format.read.RowRangeReader;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Some rows of one output column, from one input. */
public sealed interface Piece {
  long rowCount();

  /** The input rows that a piece is read from, or null if it reads none. */
  static @Nullable Slice sliceOf(Piece piece) {
    return piece instanceof NestedNulls nulls
        ? nulls.sibling()
        : piece instanceof Slice slice ? slice : null;
  }

  /** Rows of an input chunk. Its column may have a narrower type, or fewer optional fields. */
  record Slice(InputChunk chunk, long firstRow, long rowCount) implements Piece {
    public boolean isWholeChunk() {
      return rowCount == chunk.rowCount();
    }

    /** This slice's share of the chunk's stored bytes. */
    public long storedSize() {
      return share(chunk.metadata().storedSize());
    }

    /** This slice's share of a quantity of the whole chunk, going by rows. */
    public long share(long ofChunk) {
      return isWholeChunk() ? ofChunk : Math.round((double) ofChunk * rowCount / chunk.rowCount());
    }

    /**
     * Hands each page inside the slice to {@code pages}, and what that leaves to {@code batches}.
     */
    public void read(
        PageReader reader, RowRangeReader.PageHandler pages, RowRangeReader.BatchHandler batches)
        throws IOException {
      new RowRangeReader(reader, chunk).read(firstRow, rowCount, pages, batches);
    }
  }

  /** Rows in which the column's top-level field is null, or empty. */
  record Nulls(long rowCount) implements Piece {}

  /**
   * Rows in which the first {@code depth} fields of the column's path are as in {@code sibling},
   * and the next is null, or empty.
   */
  record NestedNulls(Slice sibling, int depth) implements Piece {
    @Override
    public long rowCount() {
      return sibling.rowCount();
    }
  }
}
