package dev.dovetail.format.read;

import dev.dovetail.format.InvalidParquetException;
import dev.dovetail.format.internal.thrift.BloomFilterHeaders;
import dev.dovetail.format.internal.thrift.PageIndexes;
import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.io.ByteRange;
import dev.dovetail.format.io.Bytes;
import dev.dovetail.format.meta.Bounds.Exactness;
import dev.dovetail.format.meta.ChunkLocation;
import dev.dovetail.format.meta.PageLocation;
import dev.dovetail.format.meta.Statistics;
import dev.dovetail.format.schema.ValueOrder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a chunk's page indexes and bloom filter. One that is damaged or false counts as absent. */
final class IndexReader {
  private static final int LARGEST_BLOOM_FILTER = 128 << 20;
  private static final int BLOOM_BLOCK = 32;

  private final InputChunk chunk;
  private final ChunkLocation location;
  private final ByteBuilder scratch;

  IndexReader(InputChunk chunk, ByteBuilder scratch) {
    this.chunk = chunk;
    this.location = chunk.metadata().location();
    this.scratch = scratch;
  }

  /** The data pages, with the row counts and statistics that the indexes truly give for them. */
  List<StoredPage> annotate(List<StoredPage> pages) throws IOException {
    ByteRange offsetIndex = location.offsetIndex();
    if (offsetIndex == null) {
      return pages;
    }
    try {
      int[] rows = rowCounts(pages, PageIndexes.readOffsetIndex(read(offsetIndex)));
      if (rows == null) {
        return pages;
      }
      List<Statistics> statistics = statistics(pages);
      List<StoredPage> annotated = new ArrayList<>(pages.size());
      for (int i = 0; i < rows.length; i++) {
        annotated.add(
            pages
                .get(i)
                .indexed(rows[i], statistics == null ? Statistics.UNKNOWN : statistics.get(i)));
      }
      return annotated;
    } catch (InvalidParquetException damagedIndex) {
      return pages;
    }
  }

  private int @Nullable [] rowCounts(List<StoredPage> pages, List<PageLocation> locations) {
    boolean repeated = chunk.column().isRepeated();
    if (locations.size() != pages.size()
        || (repeated && !chunk.file().trust().alignsIndexedPages())) {
      return null;
    }
    int[] counts = new int[pages.size()];
    long row = 0;
    for (int i = 0; i < counts.length; i++) {
      PageLocation stated = locations.get(i);
      StoredPage page = pages.get(i);
      long rows =
          (i + 1 < counts.length ? locations.get(i + 1).firstRow() : chunk.rowCount()) - row;
      int values = page.header().valueCount();
      boolean rowsFit = repeated ? rows >= Math.min(1, values) && rows <= values : rows == values;
      if (!rowsFit
          || stated.firstRow() != row
          || stated.offset() != page.offset()
          || stated.size() != page.range().length()) {
        return null;
      }
      counts[i] = (int) rows;
      row += rows;
    }
    return counts;
  }

  private @Nullable List<Statistics> statistics(List<StoredPage> pages) throws IOException {
    ByteRange columnIndex = location.columnIndex();
    if (columnIndex == null) {
      return null;
    }
    // An index does not say whether it has cut a binary bound short.
    Exactness exactness =
        chunk.column().order() == ValueOrder.BYTES ? Exactness.INEXACT : Exactness.UNSTATED;
    List<Statistics> claims = PageIndexes.readColumnIndex(read(columnIndex), exactness);
    if (claims.size() != pages.size()) {
      return null;
    }
    List<Statistics> believed = new ArrayList<>(pages.size());
    long nulls = 0;
    for (int i = 0; i < pages.size(); i++) {
      Statistics page = chunk.believe(claims.get(i), pages.get(i).header().valueCount(), false);
      if (!page.boundsKnown() || page.nullCount() < 0) {
        return null;
      }
      believed.add(page);
      nulls += page.nullCount();
    }
    long chunkNulls = chunk.statistics().nullCount();
    return chunkNulls < 0 || chunkNulls == nulls ? believed : null;
  }

  /** The filter with its header, if it is of a size that every reader takes. */
  byte @Nullable [] bloomFilter() throws IOException {
    ByteRange stated = location.bloomFilter();
    if (stated == null) {
      return null;
    }
    long room =
        stated.length() > 0 ? stated.length() : chunk.file().footerOffset() - stated.offset();
    try {
      BloomFilterHeaders.Parsed header =
          BloomFilterHeaders.read(
              read(new ByteRange(stated.offset(), Math.min(room, BloomFilterHeaders.MAX_LENGTH))));
      int size = header.bitsetBytes();
      long length = (long) header.length() + size;
      boolean usable =
          Integer.bitCount(size) == 1
              && size >= BLOOM_BLOCK
              && size <= LARGEST_BLOOM_FILTER
              && (stated.length() > 0 ? length == room : length <= room);
      return usable ? read(new ByteRange(stated.offset(), length)).copy() : null;
    } catch (InvalidParquetException damagedFilter) {
      return null;
    }
  }

  private Bytes read(ByteRange range) throws IOException {
    return chunk.source().read(range.offset(), (int) range.length(), scratch);
  }
}
