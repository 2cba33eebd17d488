package dev.dovetail.format.read;

import dev.dovetail.format.InvalidParquetException;
import dev.dovetail.format.Limits;
import dev.dovetail.format.internal.thrift.PageHeaders;
import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.io.CachedSource;
import dev.dovetail.format.meta.ChunkMetadata;
import dev.dovetail.format.meta.Codec;
import dev.dovetail.format.meta.Encoding;
import dev.dovetail.format.meta.PageHeader;
import dev.dovetail.format.meta.PageType;
import dev.dovetail.format.meta.Statistics;
import dev.dovetail.format.schema.Column;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Finds a chunk's pages by their headers, which are the only true account of them. */
final class PageWalker {
  private static final int FIRST_READ = 256;

  private final CachedSource source;
  private final ChunkMetadata chunk;
  private final Column column;
  private final WriterTrust trust;
  private final boolean keepsStatistics;
  private final long end;

  PageWalker(InputRowGroup group, Column column) {
    ParquetFile file = group.file();
    this.source = group.source();
    this.chunk = group.metadata().chunks().get(column.index());
    this.column = column;
    this.trust = file.trust();
    this.keepsStatistics =
        trust.writesTrueStatistics(column, file.footer().columnOrders().get(column.index()));
    this.end =
        trust.mayUnderstateChunkSize() ? file.footerOffset() : chunk.location().pages().end();
  }

  /** The dictionary page, if any, and then the data pages, empty ones included. */
  List<StoredPage> walk(ByteBuilder scratch) throws IOException {
    List<StoredPage> pages = new ArrayList<>();
    long position = chunk.location().pages().offset();
    long values = 0;
    while (values < chunk.valueCount()) {
      PageHeaders.Parsed parsed = readHeader(position, scratch);
      PageHeader stored = parsed.header();
      checkSizes(stored, end - position - parsed.length());
      if (stored.type() == PageType.DICTIONARY_PAGE) {
        if (!pages.isEmpty()
            || !(stored.encoding() == Encoding.PLAIN || stored.encoding().usesDictionary())) {
          throw new InvalidParquetException("a dictionary page is not first, or not plain");
        }
        pages.add(new StoredPage(stored, position, parsed.length(), true, 0, Statistics.UNKNOWN));
      } else if (stored.type() != PageType.INDEX_PAGE) {
        PageHeader header = checkData(stored);
        boolean intact =
            Objects.equals(header, stored) && (keepsStatistics || !parsed.hasStatistics());
        pages.add(
            new StoredPage(
                header,
                position,
                parsed.length(),
                intact,
                column.isRepeated() ? StoredPage.UNKNOWN_ROWS : header.valueCount(),
                Statistics.UNKNOWN));
        values += header.valueCount();
      }
      position += (long) parsed.length() + stored.storedSize();
    }
    if (values != chunk.valueCount()) {
      throw new InvalidParquetException(
          "its pages hold " + values + " values, but the footer says " + chunk.valueCount());
    }
    return pages;
  }

  private PageHeaders.Parsed readHeader(long position, ByteBuilder scratch) throws IOException {
    // Staying inside the stated range keeps a read inside what was prefetched.
    long stated = chunk.location().pages().end() - position;
    long available = Math.min(end - position, Limits.PAGE_HEADER_BYTES);
    long size = stated > 0 ? Math.min(stated, FIRST_READ) : FIRST_READ;
    for (long tried = 0; tried < available; size *= 8) {
      tried = Math.min(size, available);
      PageHeaders.Parsed parsed = PageHeaders.read(source.read(position, (int) tried, scratch));
      if (parsed != null) {
        return parsed;
      }
    }
    throw new InvalidParquetException("a page header is damaged, or pages are missing");
  }

  private void checkSizes(PageHeader header, long room) throws InvalidParquetException {
    if (header.storedSize() < 0
        || header.storedSize() > room
        || header.uncompressedSize() < 0
        || header.valueCount() < 0) {
      throw new InvalidParquetException("a page header has a damaged size or count");
    }
    if (chunk.codec() == Codec.UNCOMPRESSED && header.storedSize() != header.uncompressedSize()) {
      throw new InvalidParquetException("an uncompressed page has two sizes");
    }
    if (Math.max(header.storedSize(), header.uncompressedSize()) > Limits.PAGE_BYTES
        || header.valueCount() > Limits.PAGE_VALUES) {
      throw new InvalidParquetException(
          "a page exceeds the limit of "
              + (Limits.PAGE_BYTES >> 20)
              + " MiB or "
              + Limits.PAGE_VALUES
              + " values");
    }
  }

  /** Returns the header itself, or a corrected one. */
  private PageHeader checkData(PageHeader header) throws InvalidParquetException {
    if (!header.encoding().appliesTo(column.type())) {
      throw new InvalidParquetException(
          "a page is encoded as " + header.encoding() + ", which " + column.type() + " cannot be");
    }
    if (!(header.levels() instanceof PageHeader.V2 v2)) {
      return header;
    }
    long levelBytes = (long) v2.repetitionBytes() + v2.definitionBytes();
    if (v2.repetitionBytes() < 0
        || v2.definitionBytes() < 0
        || levelBytes > Math.min(header.storedSize(), header.uncompressedSize())) {
      throw new InvalidParquetException("a page header has damaged level lengths");
    }
    // No bytes at all are not a valid stream in any codec.
    boolean compressed =
        chunk.codec() != Codec.UNCOMPRESSED
            && header.storedSize() > levelBytes
            && (v2.valuesCompressed() || trust.mislabelsV2Compression());
    return compressed == v2.valuesCompressed() || chunk.codec() == Codec.UNCOMPRESSED
        ? header
        : header.withLevels(v2.withValuesCompressed(compressed));
  }
}
