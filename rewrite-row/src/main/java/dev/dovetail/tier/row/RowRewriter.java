package dev.dovetail.tier.row;

import dev.dovetail.format.decode.PieceDecoder;
import dev.dovetail.format.spi.ChunkPlan;
import dev.dovetail.format.spi.FileRewriter;
import dev.dovetail.format.spi.Offer;
import dev.dovetail.format.spi.Piece;
import dev.dovetail.format.write.ChunkWriter;
import java.io.IOException;

/** Takes any piece: decodes it into primitive arrays, and encodes those again. */
public final class RowRewriter implements FileRewriter {
  /** Creates the rewriter, for the service loader. */
  public RowRewriter() {}

  @Override
  public String name() {
    return "row";
  }

  @Override
  public Offer offer(Piece piece, ChunkPlan plan) {
    if (piece instanceof Piece.Slice slice
        && !PieceDecoder.canConvert(slice.chunk().column(), plan.column())) {
      return new Offer.Decline(
          slice.chunk().column().type() + " cannot be widened to " + plan.column().type());
    }
    return new Offer.Accept(Offer.DECODE_COST, reason(piece, plan));
  }

  private static String reason(Piece piece, ChunkPlan plan) {
    String obstacle = plan.whyDecode(piece);
    if (obstacle != null) {
      return obstacle;
    }
    return ((Piece.Slice) piece).rows().hasGaps()
        ? "deleted rows are filtered out"
        : "no copying tier may be used";
  }

  @Override
  public void rewrite(Piece piece, ChunkWriter out) throws IOException {
    new PieceDecoder(out.plan().column(), out.reader()).decode(piece, out::write);
  }
}
