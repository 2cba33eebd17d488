package dev.dovetail.tier.page;

import dev.dovetail.format.read.InputChunk;
import dev.dovetail.format.read.StoredPage;
import dev.dovetail.format.spi.Piece;
import dev.dovetail.format.write.ChunkWriter;
import java.util.List;

/**
 * Where a merged chunk turns from ids to plain pages. It turns once: plain pages before that point
 * have to be dictionary-encoded, and pages of ids after it expanded.
 */
final class DictionarySplit {
  private DictionarySplit() {}

  /**
   * Whether some later point spares more ids from expansion than it makes plain values be encoded.
   */
  static boolean liesAhead(StoredPage plainPage, ChunkWriter out) {
    List<Piece> pieces = out.remainingPieces();
    long gain = 0;
    for (StoredPage page : ((Piece.Slice) pieces.get(0)).chunk().pages()) {
      if (page.offset() >= plainPage.offset()) {
        gain += page.usesDictionary() ? page.header().valueCount() : -page.header().valueCount();
        if (gain > 0) {
          return true;
        }
      }
    }
    for (Piece piece : pieces.subList(1, pieces.size())) {
      if (piece instanceof Piece.Slice slice) {
        InputChunk chunk = slice.chunk();
        long ids = chunk.layout().dictionaryValues();
        gain += slice.share(ids);
        if (gain > 0) {
          return true;
        }
        // Undersized pages are decoded either way.
        if (!PageRewriter.hasUndersizedPages(chunk, out.plan().format().limits())) {
          gain -= slice.share(chunk.metadata().valueCount() - ids);
        }
      }
    }
    return false;
  }
}
