package dev.dovetail.format.write;

import dev.dovetail.format.meta.ChunkMetadata;
import dev.dovetail.format.meta.PageLocation;
import dev.dovetail.format.meta.Statistics;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An output chunk that can be placed anywhere in a file. Its inputs must stay open until it is. */
public final class FinishedChunk {
  private static final int BYTES_PER_PAGE_LOCATION = 14;

  /** What a chunk's footer entry gains once it has its true offsets, and those of its indexes. */
  private static final int OFFSET_BYTES = 24;

  /**
   * All but the pages, with offsets as if the chunk began the file.
   *
   * @param pages offsets from the first data page; empty if the chunk gets no offset index
   */
  record Description(
      ChunkMetadata metadata,
      List<PageLocation> pages,
      byte @Nullable [] columnIndex,
      byte @Nullable [] bloomFilter) {}

  final List<Segment> segments;
  final Description description;
  private final int entryBytes;

  FinishedChunk(List<Segment> segments, Description description, int entryBytes) {
    this.segments = segments;
    this.description = description;
    this.entryBytes = entryBytes;
  }

  public Statistics statistics() {
    return description.metadata.statistics();
  }

  public long storedSize() {
    return description.metadata.storedSize();
  }

  /** About what the chunk adds to the footer. */
  public long footerSize() {
    return (long) entryBytes + OFFSET_BYTES;
  }

  /** About what the chunk adds to the file: pages, indexes and footer entry. */
  public long fileSize() {
    byte[] columnIndex = description.columnIndex;
    byte[] bloomFilter = description.bloomFilter;
    return storedSize()
        + footerSize()
        + (long) description.pages.size() * BYTES_PER_PAGE_LOCATION
        + (columnIndex == null ? 0 : columnIndex.length)
        + (bloomFilter == null ? 0 : bloomFilter.length);
  }
}
