package dev.dovetail.format.read;

import dev.dovetail.format.io.ByteRange;
import dev.dovetail.format.meta.PageHeader;
import dev.dovetail.format.meta.Statistics;

/**
 * A page of an input chunk.
 *
 * @param header with known faults of its writer put right
 * @param offset where the stored header starts
 * @param headerIntact whether the stored header says the same, and nothing that may be false
 * @param rowCount or {@link #UNKNOWN_ROWS} if the page is not known to hold whole rows
 * @param statistics what is known to be true of the page
 */
public record StoredPage(
    PageHeader header,
    long offset,
    int headerLength,
    boolean headerIntact,
    int rowCount,
    Statistics statistics) {
  public static final int UNKNOWN_ROWS = -1;
  private static final int HUGE_BYTES = 16 << 20;

  public long bodyOffset() {
    return offset + headerLength;
  }

  /** Header and body. */
  public ByteRange range() {
    return new ByteRange(offset, (long) headerLength + header.storedSize());
  }

  /** Whether decoding the page takes far more memory than any usual one. */
  public boolean isHuge() {
    return Math.max(header.uncompressedSize(), 8L * header.valueCount()) > HUGE_BYTES;
  }

  public boolean usesDictionary() {
    return header.encoding().usesDictionary();
  }

  StoredPage indexed(int rows, Statistics known) {
    return new StoredPage(header, offset, headerLength, headerIntact, rows, known);
  }
}
