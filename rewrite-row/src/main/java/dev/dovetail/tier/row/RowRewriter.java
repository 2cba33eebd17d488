package dev.dovetail.tier.row;

import dev.dovetail.format.schema.Column;
import dev.dovetail.format.schema.Repetition;
import dev.dovetail.format.spi.ChunkPlan;
import dev.dovetail.format.spi.FileRewriter;
import dev.dovetail.format.spi.Offer;
import dev.dovetail.format.spi.Piece;
import dev.dovetail.format.values.Batch;
import dev.dovetail.format.write.ChunkWriter;
import java.io.IOException;

/**
 * Takes any piece. Ids stay ids, so a dictionary's entries are translated once and not for each
 * row.
 */
public final class RowRewriter implements FileRewriter {
  private static final int NULLS_PER_BATCH = 8192;

  /** Creates the rewriter, for the service loader. */
  public RowRewriter() {}

  @Override
  public String name() {
    return "row";
  }

  @Override
  public Offer offer(Piece piece, ChunkPlan plan) {
    if (piece instanceof Piece.Slice slice
        && !Widening.isPossible(slice.chunk().column(), plan.column())) {
      return new Offer.Decline(
          slice.chunk().column().type() + " cannot be widened to " + plan.column().type());
    }
    String reason = plan.whyDecode(piece);
    return new Offer.Accept(
        Offer.DECODE_COST, reason == null ? "no copying tier may be used" : reason);
  }

  @Override
  public void rewrite(Piece piece, ChunkWriter out) throws IOException {
    Column column = out.plan().column();
    if (piece instanceof Piece.Slice slice) {
      writeSlice(slice, column, out);
    } else if (piece instanceof Piece.NestedNulls nulls) {
      LevelChange levels = new LevelChange(nulls.sibling().chunk().column(), column, nulls.depth());
      Batch derived = new Batch();
      nulls
          .sibling()
          .read(
              out.reader(), page -> false, batch -> out.write(levels.deriveNulls(batch, derived)));
    } else {
      writeNulls(piece.rowCount(), column, out);
    }
  }

  private static void writeSlice(Piece.Slice slice, Column column, ChunkWriter out)
      throws IOException {
    Column stored = slice.chunk().column();
    if (stored.hasSameValuesAs(column) && stored.hasSameLevelsAs(column)) {
      slice.read(out.reader(), page -> false, out::write);
      return;
    }
    LevelChange levels = new LevelChange(stored, column, stored.path().size());
    Widening widening = new Widening(slice.chunk(), column);
    Batch changed = new Batch();
    slice.read(
        out.reader(),
        page -> false,
        batch -> {
          levels.translate(batch, changed);
          widening.translate(batch, changed);
          out.write(changed);
        });
  }

  private static void writeNulls(long rows, Column column, ChunkWriter out) throws IOException {
    if (column.path().get(0).repetition() == Repetition.REQUIRED) {
      throw new IOException("the required column '" + column + "' is missing from an input");
    }
    // New arrays hold zeros, which are the levels of a row without its top-level field.
    Batch nulls = new Batch().reset(column);
    int size = (int) Math.min(rows, NULLS_PER_BATCH);
    nulls.reserveRepetitionLevels(size);
    nulls.reserveDefinitionLevels(size);
    for (long left = rows; left > 0; left -= size) {
      out.write(nulls.setCounts((int) Math.min(left, size), 0));
    }
  }
}
