package dev.dovetail.format.write;

import dev.dovetail.format.internal.thrift.FooterWriter;
import dev.dovetail.format.internal.thrift.PageHeaders;
import dev.dovetail.format.internal.thrift.PageIndexes;
import dev.dovetail.format.io.ByteBuilder;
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
import dev.dovetail.format.read.InputChunk;
import dev.dovetail.format.read.StoredPage;
import dev.dovetail.format.schema.Column;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Frames a chunk's pages, and keeps the account of them that its metadata is made from. */
final class ChunkPages {
  /** A page as it will be stored. */
  record Framed(PageHeader header, int headerLength, List<Segment> segments) {
    int size() {
      return headerLength + header.storedSize();
    }
  }

  private final Compression compression;
  private final Workspace work;
  private final List<Segment> segments = new ArrayList<>();
  private final List<PageLocation> locations = new ArrayList<>();
  private final List<ChunkMetadata.PageCount> counts = new ArrayList<>();
  private @Nullable Framed dictionary;
  private boolean hasIds;
  private boolean rowsKnown = true;
  private long rows;
  private long levels;
  private long storedSize;
  private long uncompressedSize;

  ChunkPages(Compression compression, Workspace work) {
    this.compression = compression;
    this.work = work;
  }

  /** Frames an uncompressed body, with new sizes and a new checksum. */
  Framed compress(PageHeader template, Bytes body) throws IOException {
    ByteBuilder stored = work.compressed.clear();
    PageHeader.Levels format = template.levels();
    if (format instanceof PageHeader.V2 v2) {
      Bytes values = body.skip(v2.levelBytes());
      format =
          v2.withValuesCompressed(values.length() > 0 && compression.codec() != Codec.UNCOMPRESSED);
      stored.add(body.slice(0, v2.levelBytes()));
      if (values.length() > 0) {
        work.codecs.compress(compression, values, stored);
      }
    } else {
      work.codecs.compress(compression, body, stored);
    }
    PageHeader header =
        new PageHeader(
            template.type(),
            template.encoding(),
            template.valueCount(),
            body.length(),
            stored.size(),
            stored.view().crc32(),
            format);
    Bytes head = serialize(header);
    if (stored.size() > ByteBuilder.HUGE) {
      Segment whole = new Segment.InMemory(stored.view());
      stored.release();
      return new Framed(
          header, head.length(), List.of(new Segment.InMemory(Bytes.of(head.copy())), whole));
    }
    byte[] page = new byte[head.length() + stored.size()];
    System.arraycopy(head.array(), 0, page, 0, head.length());
    System.arraycopy(stored.array(), 0, page, head.length(), stored.size());
    stored.release();
    return new Framed(header, head.length(), List.of(new Segment.InMemory(Bytes.of(page))));
  }

  /** Frames an input page's stored bytes, behind its own header if that is still right. */
  Framed copy(InputChunk chunk, StoredPage page, PageHeader header) throws IOException {
    if (chunk.source().holds(page.range())) {
      // With the bytes at hand, a look at the checksum costs next to nothing.
      work.reader.storedBody(chunk, page);
    }
    if (page.headerIntact() && Objects.equals(header, page.header())) {
      return new Framed(header, page.headerLength(), List.of(segment(chunk, page.range())));
    }
    byte[] head = serialize(header).copy();
    return new Framed(
        header,
        head.length,
        List.of(
            new Segment.InMemory(Bytes.of(head)),
            segment(chunk, new ByteRange(page.bodyOffset(), header.storedSize()))));
  }

  private static Segment segment(InputChunk chunk, ByteRange range) {
    Bytes cached = chunk.source().cached(range.offset(), range.length());
    return cached == null
        ? new Segment.InFile(chunk.source(), range)
        : new Segment.InMemory(cached);
  }

  private Bytes serialize(PageHeader header) {
    PageHeaders.write(header, work.thrift.clear());
    return work.thrift.view();
  }

  /**
   * @param rowCount or {@link StoredPage#UNKNOWN_ROWS}, which costs the chunk its page indexes
   */
  void add(Framed page, int rowCount) {
    locations.add(new PageLocation(storedSize, page.size(), rows));
    rowsKnown &= rowCount != StoredPage.UNKNOWN_ROWS;
    hasIds |= page.header().encoding().usesDictionary();
    rows += rowCount;
    levels += page.header().valueCount();
    storedSize += page.size();
    uncompressedSize += (long) page.headerLength() + page.header().uncompressedSize();
    tally(page.header());
    for (Segment segment : page.segments()) {
      segment.appendTo(segments);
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

  void setDictionary(Framed page) {
    dictionary = page;
  }

  boolean lacksDictionary() {
    return hasIds && dictionary == null;
  }

  int count() {
    return locations.size();
  }

  long levelCount() {
    return levels;
  }

  long storedSize() {
    return storedSize;
  }

  FinishedChunk finish(Column column, ChunkStatistics statistics, byte @Nullable [] bloomFilter) {
    List<Segment> all = new ArrayList<>();
    int dataOffset = 0;
    if (dictionary != null) {
      all.addAll(dictionary.segments());
      dataOffset = dictionary.size();
      uncompressedSize += (long) dictionary.headerLength() + dictionary.header().uncompressedSize();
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
            compression.codec(),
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
