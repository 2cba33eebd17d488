package dev.dovetail.format.write;

import dev.dovetail.format.io.Bytes;
import dev.dovetail.format.meta.Codec;
import dev.dovetail.format.meta.Compression;
import dev.dovetail.format.meta.Encoding;
import dev.dovetail.format.meta.PageHeader;
import dev.dovetail.format.spi.ChunkPlan;
import dev.dovetail.format.spi.Piece;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where zstd is asked for without a level, finds the least effort that gives a chunk's pages the
 * size that the default level does. In numbers and packed ids, its search mostly finds nothing.
 */
final class ZstdEffort {
  private static final List<Compression> EVER_QUICKER =
      Stream.of(2, 1, -1).map(level -> new Compression(Codec.ZSTD, level)).toList();
  private static final double SAME_SIZE = 1.01;
  private static final int PAGES_PER_TRIAL = 32;

  /** A trial would cost a shorter chunk more than it saves. */
  private static final int FEWEST_PAGES = 8;

  private static final int SMALLEST_TELLING_PAGE = 2 << 10;

  /** All levels tie on a page of zeros, which says nothing of the pages after it. */
  private static final int HIGHEST_TELLING_RATIO = 16;

  private final Compression asked;
  private final boolean adapts;
  private Compression chosen;
  private @Nullable Encoding encodingTried;
  private long sizeTried;
  private int pagesSinceTrial;

  ZstdEffort(ChunkPlan plan) {
    asked = plan.format().compression();
    chosen = asked;
    long rows = 0;
    for (Piece piece : plan.pieces()) {
      rows += piece.rowCount();
    }
    adapts =
        asked.codec() == Codec.ZSTD
            && asked.level() == null
            && plan.format().forcedEncoding() == null
            && rows / plan.format().limits().pageRows() >= FEWEST_PAGES;
  }

  /** The compression for the next page, or null if that page is due for a {@link #trial}. */
  @Nullable Compression next(PageHeader header, Bytes body) {
    if (!adapts || body.length() < SMALLEST_TELLING_PAGE) {
      return asked;
    }
    boolean isAlike = header.encoding() == encodingTried && body.length() <= 2 * sizeTried;
    return isAlike && ++pagesSinceTrial < PAGES_PER_TRIAL ? chosen : null;
  }

  /** Frames a page at the default level, and tries the quicker ones on it. */
  FramedPage trial(PageHeader header, Bytes body, PageFramer framer) throws IOException {
    FramedPage page = framer.compress(asked, header, body);
    encodingTried = null;
    if (page.size() < body.length() / HIGHEST_TELLING_RATIO) {
      return page;
    }
    encodingTried = header.encoding();
    sizeTried = body.length();
    pagesSinceTrial = 0;
    chosen = asked;
    for (Compression quicker : EVER_QUICKER) {
      if (framer.compress(quicker, header, body).size() > SAME_SIZE * page.size()) {
        break;
      }
      chosen = quicker;
    }
    return page;
  }
}
