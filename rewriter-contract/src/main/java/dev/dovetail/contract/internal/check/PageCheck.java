package dev.dovetail.contract.internal.check;

import dev.dovetail.contract.internal.data.PlainValues;
import dev.dovetail.contract.internal.data.Table;
import dev.dovetail.contract.internal.io.Codecs;
import dev.dovetail.contract.internal.io.FileLayout;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.CRC32;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType;

/** Holds a chunk's offsets, sizes and encodings against its pages. */
final class PageCheck {
  private PageCheck() {}

  static void checkFraming(
      ColumnChunk chunk, ColumnDescriptor column, List<FileLayout.Page> pages, Faults faults)
      throws IOException {
    ColumnMetaData meta = chunk.meta_data;
    faults.requireEqual(meta.path_in_schema, List.of(column.getPath()), "path_in_schema");
    faults.requireEqual(chunk.file_offset, 0, "file_offset");
    faults.require(!meta.isSetIndex_page_offset(), "index_page_offset is set");
    faults.require(
        meta.codec != CompressionCodec.LZ4 && meta.codec != CompressionCodec.LZO,
        "common readers refuse the codec");
    faults.requireEqual(
        meta.total_compressed_size,
        pages.stream().mapToLong(FileLayout.Page::size).sum(),
        "total_compressed_size");
    faults.requireEqual(
        meta.total_uncompressed_size,
        pages.stream()
            .mapToLong(page -> (long) page.headerSize() + page.header().uncompressed_page_size)
            .sum(),
        "total_uncompressed_size");
    boolean hasDictionary = pages.get(0).isDictionary();
    faults.require(
        meta.isSetDictionary_page_offset() == hasDictionary, "dictionary_page_offset is wrong");
    List<FileLayout.Page> dataPages = pages.subList(hasDictionary ? 1 : 0, pages.size());
    faults.requireEqual(meta.data_page_offset, dataPages.get(0).offset(), "data_page_offset");
    boolean idsAllowed = hasDictionary;
    for (FileLayout.Page page : dataPages) {
      faults.require(!page.isDictionary(), "a dictionary page is not first");
      faults.require(page.valueCount() > 0, "a data page holds no values");
      faults.require(
          idsAllowed || !page.holdsIds(),
          "dictionary ids follow a plain page, which Spark misreads");
      idsAllowed = page.holdsIds();
    }
    for (FileLayout.Page page : pages) {
      CRC32 crc = new CRC32();
      crc.update(page.body());
      faults.require(
          !page.header().isSetCrc() || page.header().crc == (int) crc.getValue(),
          "a page's CRC is wrong");
    }
    checkEncodings(meta, pages, faults);
    if (hasDictionary) {
      checkDictionary(meta.codec, column.getPrimitiveType(), pages.get(0), faults);
    }
  }

  private static void checkEncodings(
      ColumnMetaData meta, List<FileLayout.Page> pages, Faults faults) {
    Map<String, Integer> counted = new TreeMap<>();
    for (FileLayout.Page page : pages) {
      counted.merge(page.header().type + " " + page.encoding(), 1, Integer::sum);
      faults.require(
          page.isDictionary() || meta.encodings.contains(page.encoding()),
          "encodings leaves out " + page.encoding());
    }
    faults.require(
        pages.stream()
                .filter(FileLayout.Page::holdsIds)
                .map(FileLayout.Page::encoding)
                .distinct()
                .count()
            < 2,
        "both dictionary encodings are used, which turns off dictionary filtering");
    if (faults.require(meta.getEncoding_statsSize() > 0, "encoding_stats is missing")) {
      Map<String, Integer> stated = new TreeMap<>();
      meta.encoding_stats.forEach(
          entry -> stated.merge(entry.page_type + " " + entry.encoding, entry.count, Integer::sum));
      faults.requireEqual(stated, counted, "encoding_stats");
      faults.requireEqual(
          meta.encoding_stats.get(0).page_type == PageType.DICTIONARY_PAGE,
          pages.get(0).isDictionary(),
          "whether encoding_stats starts with the dictionary");
    }
  }

  private static void checkDictionary(
      CompressionCodec codec, PrimitiveType type, FileLayout.Page page, Faults faults)
      throws IOException {
    if (page.valueCount() == 0) {
      return;
    }
    ByteBuffer body =
        ByteBuffer.wrap(Codecs.decompress(codec, page.body(), page.header().uncompressed_page_size))
            .order(ByteOrder.LITTLE_ENDIAN);
    List<Binary> entries = new ArrayList<>();
    for (int i = 0; i < page.valueCount(); i++) {
      byte[] entry =
          new byte[PlainValues.width(type) < 0 ? body.getInt() : PlainValues.width(type)];
      body.get(entry);
      entries.add(PlainValues.encode(entry));
    }
    faults.require(
        new HashSet<>(entries).size() == entries.size(), "the dictionary repeats an entry");
    faults.require(
        !page.header().dictionary_page_header.is_sorted
            || entries.stream().sorted(PlainValues.order(type)).toList().equals(entries),
        "the dictionary is marked sorted and is not");
  }

  static void checkHeader(PageHeader header, Stretch page, Faults faults) {
    Statistics statistics;
    if (header.type == PageType.DATA_PAGE_V2) {
      DataPageHeaderV2 v2 = header.data_page_header_v2;
      faults.requireEqual(v2.num_nulls, page.nulls(), "num_nulls");
      faults.requireEqual(v2.num_rows, Table.rowCount(page.cells()), "num_rows");
      faults.require(page.startsRow(), "a V2 page starts inside a row");
      statistics = v2.statistics;
    } else {
      DataPageHeader v1 = header.data_page_header;
      faults.require(
          page.column().getMaxDefinitionLevel() == 0
              || v1.definition_level_encoding == Encoding.RLE,
          "definition levels are bit-packed");
      faults.require(
          page.column().getMaxRepetitionLevel() == 0
              || v1.repetition_level_encoding == Encoding.RLE,
          "repetition levels are bit-packed");
      statistics = v1.statistics;
    }
    if (statistics != null) {
      StatisticsCheck.checkTruth(statistics, page, faults);
    }
  }
}
