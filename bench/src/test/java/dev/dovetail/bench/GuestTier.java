package dev.dovetail.bench;

import dev.dovetail.format.read.StoredPage;
import dev.dovetail.format.spi.ChunkPlan;
import dev.dovetail.format.spi.FileRewriter;
import dev.dovetail.format.spi.Offer;
import dev.dovetail.format.spi.Piece;
import dev.dovetail.format.write.ChunkWriter;
import java.io.IOException;

/** A third-party tier that copies chunks which need no merging. It outbids no built-in tier. */
public final class GuestTier implements FileRewriter {
  @Override
  public String name() {
    return "guest";
  }

  @Override
  public Offer offer(Piece piece, ChunkPlan plan) {
    return plan.keptWhole()
        ? new Offer.Accept(2 * Offer.DECODE_COST, "copied by a guest")
        : new Offer.Decline("guests do not merge");
  }

  @Override
  public void rewrite(Piece piece, ChunkWriter out) throws IOException {
    out.copyDictionary();
    for (StoredPage page : ((Piece.Slice) piece).chunk().pages()) {
      out.copyPage(page);
    }
  }
}
