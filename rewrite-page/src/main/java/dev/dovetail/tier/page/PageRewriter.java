package dev.dovetail.tier.page;

import dev.dovetail.format.meta.Codec;
import dev.dovetail.format.read.InputChunk;
import dev.dovetail.format.read.StoredPage;
import dev.dovetail.format.spi.ChunkPlan;
import dev.dovetail.format.spi.FileRewriter;
import dev.dovetail.format.spi.Offer;
import dev.dovetail.format.spi.Piece;
import dev.dovetail.format.write.ChunkWriter;
import dev.dovetail.format.write.PageLimits;
import java.io.IOException;

/**
 * Copies plain pages, remaps pages of ids into one merged dictionary, and joins undersized pages.
 */
public final class PageRewriter implements FileRewriter {
  /** Creates the rewriter, for the service loader. */
  public PageRewriter() {}

  @Override
  public String name() {
    return "page";
  }

  @Override
  public Offer offer(Piece piece, ChunkPlan plan) {
    String obstacle = plan.whyDecode(piece);
    if (obstacle != null) {
      return new Offer.Decline(obstacle);
    }
    Piece.Slice slice = (Piece.Slice) piece;
    InputChunk chunk = slice.chunk();
    boolean hasDeletes = slice.rows().hasGaps();
    if (hasDeletes
        && !slice.rows().hasRunOf(chunk.rowCount() / Math.max(1, chunk.layout().pageCount()))) {
      return new Offer.Decline("every page has a deleted row");
    }
    String fault = chunk.layout().chunkFault();
    String reason =
        hasDeletes
            ? "pages without a deleted row are kept"
            : !slice.isWholeChunk()
                ? "oversized row groups are split"
                : fault != null ? fault : "small row groups are merged";
    return new Offer.Accept(
        Offer.PAGE_COST,
        plan.mustRecompress(slice.chunk()) ? reason + ", with another codec" : reason);
  }

  @Override
  public void rewrite(Piece piece, ChunkWriter out) throws IOException {
    Piece.Slice slice = (Piece.Slice) piece;
    PageLimits limits = out.plan().format().limits();
    boolean joins = hasUndersizedPages(slice.chunk(), limits);
    slice.read(out.reader(), page -> !joins && keepPage(page, slice.chunk(), out), out::write);
  }

  private static boolean keepPage(StoredPage page, InputChunk chunk, ChunkWriter out)
      throws IOException {
    if (page.usesDictionary()) {
      return out.remapPage(page)
          || (isFitForPage(chunk, out.plan().format().limits()) && out.spliceDictionary(page));
    }
    if (out.isDictionaryOpen() && DictionarySplit.liesAhead(page, out)) {
      return false;
    }
    out.copyPage(page);
    return true;
  }

  /** Whether a chunk's dictionary, as a page on its own, compresses about as well as a full one. */
  private static boolean isFitForPage(InputChunk chunk, PageLimits limits) {
    StoredPage dictionary = chunk.dictionaryPage();
    if (dictionary == null) {
      return false;
    }
    long size = dictionary.header().uncompressedSize();
    Codec codec = chunk.metadata().codec();
    // Only these two look back further than 64 KiB, which pays where there is much to find.
    boolean gainsFromLength =
        (codec == Codec.ZSTD || codec == Codec.BROTLI)
            && 2L * dictionary.header().storedSize() < size;
    return size >= limits.pageBytes() / (gainsFromLength ? 2 : 16)
        && size <= 2L * limits.pageBytes();
  }

  /**
   * Judged by a chunk's average page, since a short last page between full ones has nothing to be
   * joined with. Copying such pages would be faster, but costs about 7% in size.
   */
  static boolean hasUndersizedPages(InputChunk chunk, PageLimits limits) {
    long pages = chunk.layout().pageCount();
    return chunk.rowCount() / pages < limits.pageRows() / 4
        && chunk.metadata().uncompressedSize() / pages < limits.pageBytes() / 16;
  }
}
