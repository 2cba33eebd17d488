package dev.dovetail.tier.rowgroup;

import dev.dovetail.format.read.StoredPage;
import dev.dovetail.format.spi.ChunkPlan;
import dev.dovetail.format.spi.FileRewriter;
import dev.dovetail.format.spi.Offer;
import dev.dovetail.format.spi.Piece;
import dev.dovetail.format.write.ChunkWriter;
import java.io.IOException;

/** Keeps an input chunk whole, with its dictionary, page boundaries, indexes and bloom filter. */
public final class RowGroupRewriter implements FileRewriter {
  /** Creates the rewriter, for the service loader. */
  public RowGroupRewriter() {}

  @Override
  public String name() {
    return "rowgroup";
  }

  @Override
  public Offer offer(Piece piece, ChunkPlan plan) {
    String obstacle = plan.whyDecode(piece);
    if (obstacle != null) {
      return new Offer.Decline(obstacle);
    }
    Piece.Slice slice = (Piece.Slice) piece;
    if (!slice.isWholeChunk()) {
      return new Offer.Decline(
          slice.rows().hasGaps()
              ? "the row group has deleted rows"
              : "the row group is too large and is split");
    }
    if (plan.pieces().size() > 1) {
      return new Offer.Decline(
          "the row group is small and is merged with others (see --copy-row-groups-over)");
    }
    String fault = slice.chunk().layout().chunkFault();
    if (fault != null) {
      return new Offer.Decline(fault);
    }
    String action = plan.mustRecompress(slice.chunk()) ? "recompressed" : "copied";
    // A small row group on its own may still have pages that the page tier would join.
    return plan.keptWhole()
        ? new Offer.Accept(Offer.COPY_COST, "large row groups are " + action)
        : new Offer.Accept(
            2 * Offer.PAGE_COST, "a small row group without neighbours is " + action);
  }

  @Override
  public void rewrite(Piece piece, ChunkWriter out) throws IOException {
    out.copyDictionary();
    for (StoredPage page : ((Piece.Slice) piece).chunk().pages()) {
      out.copyPage(page);
    }
  }
}
