package dev.dovetail.contract.internal.io;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.apache.parquet.column.values.bloomfilter.BloomFilter;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetFileWriter;

/** A file's Thrift structures, just as they are stored. */
public record FileLayout(byte[] bytes, int footerStart, FileMetaData footer) {
  /** A page, with the position of its header. */
  public record Page(long offset, int headerSize, PageHeader header, byte[] body) {
    public int size() {
      return headerSize + body.length;
    }

    public boolean isDictionary() {
      return header.type == PageType.DICTIONARY_PAGE;
    }

    public Encoding encoding() {
      return switch (header.type) {
        case DICTIONARY_PAGE -> header.dictionary_page_header.encoding;
        case DATA_PAGE_V2 -> header.data_page_header_v2.encoding;
        default -> header.data_page_header.encoding;
      };
    }

    public int valueCount() {
      return switch (header.type) {
        case DICTIONARY_PAGE -> header.dictionary_page_header.num_values;
        case DATA_PAGE_V2 -> header.data_page_header_v2.num_values;
        default -> header.data_page_header.num_values;
      };
    }

    public boolean holdsIds() {
      return !isDictionary()
          && (encoding() == Encoding.PLAIN_DICTIONARY || encoding() == Encoding.RLE_DICTIONARY);
    }
  }

  /** A bloom filter and the number of bytes that it takes, with its header. */
  public record StoredFilter(BloomFilter filter, int bitsetBytes, int length) {}

  public static FileLayout of(Path file) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    int start = bytes.length - 8 - BytesUtils.readIntLittleEndian(bytes, bytes.length - 8);
    return new FileLayout(bytes, start, Util.readFileMetaData(from(bytes, start)));
  }

  public static void editFooter(Path file, Consumer<FileMetaData> edit) throws IOException {
    FileLayout layout = of(file);
    edit.accept(layout.footer);
    Files.write(file, assemble(layout.body(), layout.footer));
  }

  /** Everything before the footer, in a stream that can be added to. */
  public ByteArrayOutputStream body() {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(bytes, 0, footerStart);
    return out;
  }

  public static byte[] assemble(ByteArrayOutputStream body, FileMetaData footer)
      throws IOException {
    int start = body.size();
    Util.writeFileMetaData(footer, body);
    BytesUtils.writeIntLittleEndian(body, body.size() - start);
    body.write(ParquetFileWriter.MAGIC);
    return body.toByteArray();
  }

  public static void removeIndexes(ColumnChunk chunk) {
    chunk.unsetColumn_index_offset();
    chunk.unsetColumn_index_length();
    chunk.unsetOffset_index_offset();
    chunk.unsetOffset_index_length();
  }

  /** One column's chunk in each row group. */
  public List<ColumnChunk> chunks(int column) {
    return footer.row_groups.stream().map(group -> group.columns.get(column)).toList();
  }

  public static long start(ColumnChunk chunk) {
    ColumnMetaData meta = chunk.meta_data;
    return meta.isSetDictionary_page_offset() ? meta.dictionary_page_offset : meta.data_page_offset;
  }

  public List<Page> pages(ColumnChunk chunk) throws IOException {
    List<Page> pages = new ArrayList<>();
    for (long at = start(chunk); at < start(chunk) + chunk.meta_data.total_compressed_size; ) {
      InputStream in = from(bytes, at);
      PageHeader header = Util.readPageHeader(in);
      int headerSize = (int) (bytes.length - in.available() - at);
      Page page = new Page(at, headerSize, header, in.readNBytes(header.compressed_page_size));
      pages.add(page);
      at += page.size();
    }
    return pages;
  }

  public ColumnIndex columnIndex(ColumnChunk chunk) throws IOException {
    return Util.readColumnIndex(
        new ByteArrayInputStream(
            bytes, (int) chunk.column_index_offset, chunk.column_index_length));
  }

  public OffsetIndex offsetIndex(ColumnChunk chunk) throws IOException {
    return Util.readOffsetIndex(
        new ByteArrayInputStream(
            bytes, (int) chunk.offset_index_offset, chunk.offset_index_length));
  }

  public StoredFilter bloomFilter(ColumnChunk chunk) throws IOException {
    long offset = chunk.meta_data.bloom_filter_offset;
    InputStream in = from(bytes, offset);
    byte[] bitset = in.readNBytes(Util.readBloomFilterHeader(in).numBytes);
    return new StoredFilter(
        new BlockSplitBloomFilter(bitset),
        bitset.length,
        (int) (bytes.length - in.available() - offset));
  }

  private static InputStream from(byte[] bytes, long offset) {
    return new ByteArrayInputStream(bytes, (int) offset, bytes.length - (int) offset);
  }
}
