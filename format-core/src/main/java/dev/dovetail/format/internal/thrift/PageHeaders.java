package dev.dovetail.format.internal.thrift;

import dev.dovetail.format.InvalidParquetException;
import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.io.Bytes;
import dev.dovetail.format.meta.Encoding;
import dev.dovetail.format.meta.PageHeader;
import dev.dovetail.format.meta.PageType;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.DictionaryPageHeader;
import org.jspecify.annotations.Nullable;

/** Page headers to and from bytes. Statistics are never written there: the page index has them. */
public final class PageHeaders {
  private static final String WHAT = "a page header";

  /** A header as stored. */
  public record Parsed(PageHeader header, int length, boolean hasStatistics) {}

  private PageHeaders() {}

  /** Returns null if the header runs past the bytes given. */
  public static @Nullable Parsed read(Bytes bytes) throws InvalidParquetException {
    org.apache.parquet.format.PageHeader stored = new org.apache.parquet.format.PageHeader();
    int length = Compact.tryRead(stored, bytes, WHAT);
    if (length == Compact.CUT_SHORT) {
      return null;
    }
    PageType type = Enums.PAGE_TYPE.read(stored.type);
    DataPageHeader v1 = stored.data_page_header;
    DataPageHeaderV2 v2 = stored.data_page_header_v2;
    DictionaryPageHeader dictionary = stored.dictionary_page_header;
    if (type == PageType.DATA_PAGE && v1 != null) {
      PageHeader.V1 levels =
          new PageHeader.V1(
              Enums.ENCODING.read(v1.repetition_level_encoding),
              Enums.ENCODING.read(v1.definition_level_encoding));
      return new Parsed(
          header(stored, Enums.ENCODING.read(v1.encoding), v1.num_values, levels),
          length,
          v1.isSetStatistics());
    }
    if (type == PageType.DATA_PAGE_V2 && v2 != null) {
      PageHeader.V2 levels =
          new PageHeader.V2(
              v2.num_nulls,
              v2.num_rows,
              v2.repetition_levels_byte_length,
              v2.definition_levels_byte_length,
              v2.is_compressed);
      return new Parsed(
          header(stored, Enums.ENCODING.read(v2.encoding), v2.num_values, levels),
          length,
          v2.isSetStatistics());
    }
    if (type == PageType.DICTIONARY_PAGE && dictionary != null) {
      return new Parsed(
          header(
              stored,
              Enums.ENCODING.read(dictionary.encoding),
              dictionary.num_values,
              PageHeader.V1.RLE),
          length,
          false);
    }
    if (type == PageType.INDEX_PAGE) {
      return new Parsed(header(stored, Encoding.PLAIN, 0, PageHeader.V1.RLE), length, false);
    }
    throw new InvalidParquetException(WHAT + " lacks the part that its type calls for");
  }

  private static PageHeader header(
      org.apache.parquet.format.PageHeader stored,
      Encoding encoding,
      int values,
      PageHeader.Levels levels) {
    return new PageHeader(
        Enums.PAGE_TYPE.read(stored.type),
        encoding,
        values,
        stored.uncompressed_page_size,
        stored.compressed_page_size,
        stored.isSetCrc() ? Integer.valueOf(stored.crc) : null,
        levels);
  }

  public static void write(PageHeader header, ByteBuilder out) {
    org.apache.parquet.format.PageHeader stored =
        new org.apache.parquet.format.PageHeader(
            Enums.PAGE_TYPE.write(header.type()), header.uncompressedSize(), header.storedSize());
    Integer crc = header.crc();
    if (crc != null) {
      stored.setCrc(crc);
    }
    org.apache.parquet.format.Encoding encoding = Enums.ENCODING.write(header.encoding());
    if (header.type() == PageType.DICTIONARY_PAGE) {
      stored.setDictionary_page_header(new DictionaryPageHeader(header.valueCount(), encoding));
    } else if (header.levels() instanceof PageHeader.V1 v1) {
      stored.setData_page_header(
          new DataPageHeader(
              header.valueCount(),
              encoding,
              Enums.ENCODING.write(v1.definitionEncoding()),
              Enums.ENCODING.write(v1.repetitionEncoding())));
    } else if (header.levels() instanceof PageHeader.V2 v2) {
      stored.setData_page_header_v2(
          new DataPageHeaderV2(
                  header.valueCount(),
                  v2.nullCount(),
                  v2.rowCount(),
                  encoding,
                  v2.definitionBytes(),
                  v2.repetitionBytes())
              .setIs_compressed(v2.valuesCompressed()));
    }
    Compact.write(stored, out);
  }
}
