package dev.dovetail.verify.internal;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CancellationException;
import java.util.zip.CRC32;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.jspecify.annotations.Nullable;

/**
 * Hands a chunk's pages to parquet-java one at a time, with their headers read by its Thrift
 * classes. Its own file reader loads the whole chunk, which may be larger than the heap.
 */
final class ChunkPages implements PageReader {
  private final ChunkBytes bytes;
  private final ColumnChunkMetaData chunk;
  private @Nullable PageHeader pending;
  private long valuesRead;

  ChunkPages(ChunkBytes bytes, ColumnChunkMetaData chunk) {
    this.bytes = bytes;
    this.chunk = chunk;
  }

  @Override
  public long getTotalValueCount() {
    return chunk.getValueCount();
  }

  @Override
  public @Nullable DictionaryPage readDictionaryPage() {
    try {
      PageHeader header = nextHeader();
      if (header.getType() != PageType.DICTIONARY_PAGE) {
        pending = header;
        return null;
      }
      DictionaryPageHeader page = header.getDictionary_page_header();
      return new DictionaryPage(
          wholeBody(header), page.getNum_values(), encoding(page.getEncoding()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** parquet-java stumbles over the empty pages of other writers, so it is not shown them. */
  @Override
  public DataPage readPage() {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException("interrupted");
    }
    try {
      DataPage page;
      do {
        page = dataPage(nextHeader());
      } while (page == null || page.getValueCount() == 0);
      valuesRead += page.getValueCount();
      if (valuesRead > chunk.getValueCount()) {
        throw new IOException("the pages hold more values than the footer says");
      }
      return page;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private PageHeader nextHeader() throws IOException {
    PageHeader header = pending != null ? pending : Util.readPageHeader(bytes);
    pending = null;
    if (header.getCompressed_page_size() < 0
        || header.getCompressed_page_size() > bytes.remaining()) {
      throw new IOException("a page reaches past the end of its chunk");
    }
    return header;
  }

  /** Null for a page of a type that readers pass over. */
  private @Nullable DataPage dataPage(PageHeader header) throws IOException {
    switch (header.getType()) {
      case DATA_PAGE -> {
        DataPageHeader page = header.getData_page_header();
        return new DataPageV1(
            wholeBody(header),
            page.getNum_values(),
            header.getUncompressed_page_size(),
            null,
            encoding(page.getRepetition_level_encoding()),
            encoding(page.getDefinition_level_encoding()),
            encoding(page.getEncoding()));
      }
      case DATA_PAGE_V2 -> {
        return secondVersion(header);
      }
      case DICTIONARY_PAGE -> throw new IOException("a dictionary page follows another page");
      default -> {
        bytes.skipNBytes(header.getCompressed_page_size());
        return null;
      }
    }
  }

  private DataPage secondVersion(PageHeader header) throws IOException {
    DataPageHeaderV2 page = header.getData_page_header_v2();
    CRC32 crc = new CRC32();
    byte[] repetitions = read(page.getRepetition_levels_byte_length(), crc);
    byte[] definitions = read(page.getDefinition_levels_byte_length(), crc);
    int levels = repetitions.length + definitions.length;
    byte[] stored = read(header.getCompressed_page_size() - levels, crc);
    requireChecksum(header, crc);
    int size = header.getUncompressed_page_size() - levels;
    // Arrow before 3.0 marked compressed pages as uncompressed. Their sizes give them away.
    boolean compressed = page.isIs_compressed() || size != stored.length;
    return DataPageV2.uncompressed(
        page.getNum_rows(),
        page.getNum_nulls(),
        page.getNum_values(),
        BytesInput.from(repetitions),
        BytesInput.from(definitions),
        encoding(page.getEncoding()),
        BytesInput.from(
            PageCodecs.expand(
                compressed ? chunk.getCodec() : CompressionCodecName.UNCOMPRESSED, stored, size)),
        null);
  }

  private BytesInput wholeBody(PageHeader header) throws IOException {
    CRC32 crc = new CRC32();
    byte[] stored = read(header.getCompressed_page_size(), crc);
    requireChecksum(header, crc);
    return BytesInput.from(
        PageCodecs.expand(chunk.getCodec(), stored, header.getUncompressed_page_size()));
  }

  private byte[] read(int length, CRC32 crc) throws IOException {
    if (length < 0 || length > bytes.remaining()) {
      throw new IOException("the sizes in a page's header do not add up");
    }
    byte[] part = new byte[length];
    bytes.readNBytes(part, 0, length);
    crc.update(part);
    return part;
  }

  private static void requireChecksum(PageHeader header, CRC32 crc) throws IOException {
    if (header.isSetCrc() && header.getCrc() != (int) crc.getValue()) {
      throw new IOException("a page does not match its CRC checksum");
    }
  }

  private static Encoding encoding(org.apache.parquet.format.Encoding stored) {
    return Encoding.valueOf(stored.name());
  }
}
