package dev.dovetail.format.write;

import dev.dovetail.format.internal.thrift.FooterWriter;
import dev.dovetail.format.internal.thrift.PageIndexes;
import dev.dovetail.format.io.ByteRange;
import dev.dovetail.format.io.Bytes;
import dev.dovetail.format.meta.ChunkLocation;
import dev.dovetail.format.meta.ChunkMetadata;
import dev.dovetail.format.meta.Codec;
import dev.dovetail.format.meta.ColumnIndex;
import dev.dovetail.format.meta.Compression;
import dev.dovetail.format.meta.Encoding;
import dev.dovetail.format.meta.PageHeader;
import dev.dovetail.format.meta.PageLocation;
import dev.dovetail.format.meta.PageType;
import dev.dovetail.format.read.StoredPage;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.spi.ChunkPlan;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A chunk's pages in their order, and the account of them that its metadata is made from. */
final class ChunkPages {
  /** A smaller page is compressed before another thread has woken up. */
  private static final int SMALLEST_SHARED = 32 << 10;

  private static final int MOST_WAITING = 32;

  /** A page that is not yet in the account, since it or one before it is with another thread. */
  private record Waiting(@Nullable FramedPage page, @Nullable SharedCompression shared, int rows) {}

  private final Codec codec;
  private final ZstdEffort effort;
  private final Workspace work;
  private final Queue<Waiting> waiting = new ArrayDeque<>(4);
  private final List<Segment> segments = new ArrayList<>();
  private final List<PageLocation> locations = new ArrayList<>();
  private final List<ChunkMetadata.PageCount> counts = new ArrayList<>();
  private @Nullable FramedPage dictionary;
  private boolean hasIds;
  private boolean rowsKnown = true;
  private long rows;
  private long levels;
  private long storedSize;
  private long uncompressedSize;

  ChunkPages(ChunkPlan plan, Workspace work) {
    this.codec = plan.format().compression().codec();
    this.effort = new ZstdEffort(plan);
    this.work = work;
  }

  /** As {@link #add}, for an uncompressed body. */
  void compress(PageHeader header, Bytes body, int rowCount) throws IOException {
    Compression compression = effort.next(header, body);
    if (compression == null) {
      add(effort.trial(header, body, work.framer), rowCount);
    } else if (body.length() >= SMALLEST_SHARED
        && codec != Codec.UNCOMPRESSED
        && work.spareThreads.canTake(body.length())) {
      SharedCompression shared = new SharedCompression(compression, header, body);
      work.spareThreads.start(shared::runIfUnclaimed);
      add(header, new Waiting(null, shared, rowCount));
    } else {
      add(work.framer.compress(compression, header, body), rowCount);
    }
  }

  /**
   * @param rowCount or {@link StoredPage#UNKNOWN_ROWS}, which costs the chunk its page indexes
   */
  void add(FramedPage page, int rowCount) throws IOException {
    add(page.header(), new Waiting(page, null, rowCount));
  }

  private void add(PageHeader header, Waiting page) throws IOException {
    hasIds |= header.encoding().usesDictionary();
    levels += header.valueCount();
    tally(header);
    waiting.add(page);
    settle(false);
  }

  private void settle(boolean all) throws IOException {
    for (Waiting next; (next = waiting.peek()) != null; waiting.remove()) {
      SharedCompression shared = next.shared;
      if (shared != null && !all && !shared.isDone() && waiting.size() <= MOST_WAITING) {
        return;
      }
      FramedPage page = shared == null ? Objects.requireNonNull(next.page) : shared.await(work);
      locations.add(new PageLocation(storedSize, page.size(), rows));
      rowsKnown &= next.rows != StoredPage.UNKNOWN_ROWS;
      rows += next.rows;
      storedSize += page.size();
      uncompressedSize += page.uncompressedSize();
      for (Segment segment : page.segments()) {
        segment.appendTo(segments);
      }
    }
  }

  private void tally(PageHeader header) {
    for (int i = 0; i < counts.size(); i++) {
      ChunkMetadata.PageCount count = counts.get(i);
      if (count.type() == header.type() && count.encoding() == header.encoding()) {
        counts.set(
            i, new ChunkMetadata.PageCount(count.type(), count.encoding(), count.count() + 1));
        return;
      }
    }
    counts.add(new ChunkMetadata.PageCount(header.type(), header.encoding(), 1));
  }

  void setDictionary(FramedPage page) {
    dictionary = page;
  }

  boolean lacksDictionary() {
    return hasIds && dictionary == null;
  }

  boolean isEmpty() {
    return counts.isEmpty();
  }

  long levelCount() {
    return levels;
  }

  /** It lacks only the pages that are being compressed, so one slow thread hides no others. */
  long storedSize() {
    long size = storedSize;
    for (Waiting next : waiting) {
      FramedPage page = next.shared == null ? next.page : next.shared.ifFramed();
      size += page == null ? 0 : page.size();
    }
    return size;
  }

  FinishedChunk finish(Column column, ChunkStatistics statistics, byte @Nullable [] bloomFilter)
      throws IOException {
    settle(true);
    List<Segment> all = new ArrayList<>();
    int dataOffset = 0;
    if (dictionary != null) {
      all.addAll(dictionary.segments());
      dataOffset = dictionary.size();
      uncompressedSize += dictionary.uncompressedSize();
      // Arrow looks for the dictionary's entry in the first place only.
      counts.add(
          0,
          new ChunkMetadata.PageCount(PageType.DICTIONARY_PAGE, dictionary.header().encoding(), 1));
    }
    all.addAll(segments);
    Set<Encoding> encodings = EnumSet.of(Encoding.RLE);
    for (ChunkMetadata.PageCount count : counts) {
      encodings.add(count.encoding());
    }
    ChunkLocation location =
        new ChunkLocation(new ByteRange(0, dataOffset + storedSize), dataOffset, null, null, null);
    ChunkMetadata metadata =
        new ChunkMetadata(
            codec,
            levels,
            uncompressedSize,
            encodings,
            counts,
            statistics.ofChunk(),
            false,
            statistics.extras(),
            location);
    ColumnIndex index = rowsKnown ? statistics.columnIndex() : null;
    byte[] columnIndex = null;
    if (index != null) {
      PageIndexes.writeColumnIndex(index, column.order(), work.thrift.clear());
      columnIndex = work.thrift.view().copy();
    }
    FooterWriter.write(metadata, column, work.thrift.clear());
    return new FinishedChunk(
        all,
        new FinishedChunk.Description(
            metadata, rowsKnown ? locations : List.of(), columnIndex, bloomFilter),
        work.thrift.size());
  }
}
