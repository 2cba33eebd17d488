package dev.dovetail.format.decode;

import dev.dovetail.format.read.PageReader;
import dev.dovetail.format.read.RowRangeReader.BatchHandler;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.schema.Repetition;
import dev.dovetail.format.spi.Fill;
import dev.dovetail.format.spi.Piece;
import dev.dovetail.format.values.Batch;
import java.io.IOException;

/**
 * Decodes pieces as one output column. Ids stay ids, so a dictionary's entries are translated once
 * and not for each row.
 */
public final class PieceDecoder {
  private static final int ROWS_PER_BATCH = 8192;

  private final Column column;
  private final PageReader reader;

  public PieceDecoder(Column column, PageReader reader) {
    this.column = column;
    this.reader = reader;
  }

  /** Whether the values of a stored column can become those of another. */
  public static boolean canConvert(Column stored, Column wanted) {
    return Widening.isPossible(stored, wanted);
  }

  /** Hands over all rows of a piece, in order. */
  public void decode(Piece piece, BatchHandler out) throws IOException {
    if (piece instanceof Piece.Slice slice) {
      decodeSlice(slice, out);
    } else if (piece instanceof Piece.Gathered gathered) {
      gathered.rows().read(out);
    } else if (piece instanceof Piece.Filled filled) {
      generate(filled, out);
    } else if (piece instanceof Piece.FilledChild child) {
      derive(child, out);
    } else if (piece instanceof Piece.Coalesced coalesced) {
      Filler filler = new Filler(column, coalesced.fill(), coalesced.stored().rows());
      Batch full = new Batch();
      decodeSlice(coalesced.stored(), batch -> out.take(filler.replaceNulls(batch, full)));
    } else {
      Piece.Nulled nulled = (Piece.Nulled) piece;
      Nulling nulling = new Nulling(column, nulled.rows(), nulled.depth());
      Batch changed = new Batch();
      decode(nulled.base(), batch -> give(nulling.apply(batch, changed), out));
    }
  }

  private static void give(Batch batch, BatchHandler out) throws IOException {
    if (batch.levelCount() > 0) {
      out.take(batch);
    }
  }

  private void decodeSlice(Piece.Slice slice, BatchHandler out) throws IOException {
    Column stored = slice.chunk().column();
    if (stored.hasSameValuesAs(column) && stored.hasSameLevelsAs(column)) {
      slice.read(reader, page -> false, out);
      return;
    }
    LevelChange levels = new LevelChange(slice.chunk(), column, stored.path().size(), true);
    Widening widening = new Widening(slice.chunk(), column);
    Batch changed = new Batch();
    slice.read(
        reader,
        page -> false,
        batch -> {
          levels.translate(batch, changed);
          widening.translate(batch, changed);
          out.take(changed);
        });
  }

  private void derive(Piece.FilledChild child, BatchHandler out) throws IOException {
    Piece.Slice sibling = child.sibling();
    boolean hasValue = !(child.fill() instanceof Fill.Null);
    LevelChange levels = new LevelChange(sibling.chunk(), column, child.depth(), hasValue);
    Filler filler = new Filler(column, child.fill(), sibling.rows());
    Batch derived = new Batch();
    sibling.read(
        reader, page -> false, batch -> give(filler.fill(levels.derive(batch, derived)), out));
  }

  private void generate(Piece.Filled filled, BatchHandler out) throws IOException {
    boolean isNull = filled.fill() instanceof Fill.Null;
    if (isNull && column.path().get(0).repetition() == Repetition.REQUIRED) {
      throw new IOException("the required column '" + column + "' is missing from an input");
    }
    Filler filler = new Filler(column, filled.fill(), filled.rows());
    // New arrays hold zeros, which are the levels of a row without its top-level field.
    Batch batch = new Batch();
    int size = (int) Math.min(filled.rowCount(), ROWS_PER_BATCH);
    batch.reserveRepetitionLevels(size);
    batch.reserveDefinitionLevels(size);
    for (long left = filled.rowCount(); left > 0; left -= size) {
      int rows = (int) Math.min(left, size);
      out.take(filler.fill(batch.reset(column).setCounts(rows, isNull ? 0 : rows)));
    }
  }
}
