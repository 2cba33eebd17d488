package dev.dovetail.format.meta;

import java.util.List;
import java.util.Set;

/**
 * A column chunk's entry in the footer.
 *
 * @param valueCount levels, nulls included
 * @param pageCounts Parquet's {@code encoding_stats}; empty if absent
 * @param deprecatedBounds whether the bounds come from the old fields, which compare bytes as
 *     signed
 */
public record ChunkMetadata(
    Codec codec,
    long valueCount,
    long uncompressedSize,
    Set<Encoding> encodings,
    List<PageCount> pageCounts,
    Statistics statistics,
    boolean deprecatedBounds,
    ChunkExtras extras,
    ChunkLocation location) {

  /** How many pages of one type use one encoding. */
  public record PageCount(PageType type, Encoding encoding, int count) {}

  public long storedSize() {
    return location.pages().length();
  }

  public ChunkMetadata at(ChunkLocation newLocation) {
    return new ChunkMetadata(
        codec,
        valueCount,
        uncompressedSize,
        encodings,
        pageCounts,
        statistics,
        deprecatedBounds,
        extras,
        newLocation);
  }
}
