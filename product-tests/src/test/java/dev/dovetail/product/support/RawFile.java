package dev.dovetail.product.support;

import dev.dovetail.contract.internal.data.PlainValues;
import dev.dovetail.contract.internal.data.Table;
import dev.dovetail.contract.internal.io.FileLayout;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.MessageType;

/**
 * Builds a file page by page, for layouts and claims that no writer at hand produces. Every column
 * gets the same pages. Unless edited, the metadata is true and minimal: no statistics, no indexes.
 */
public final class RawFile {
  private final MessageType schema;
  private final List<List<RawPage>> groups = new ArrayList<>();
  private CompressionCodec codec = CompressionCodec.SNAPPY;
  private String createdBy = "homemade version 1.0.0 (build 1)";
  private boolean indexed;
  private Consumer<FileMetaData> edit = footer -> {};

  private RawFile(MessageType schema) {
    this.schema = schema;
  }

  public static RawFile of(String fields) {
    return new RawFile(Table.parseSchema(fields));
  }

  public static RawFile longs(RawPage... pages) {
    return of("optional int64 v;").rowGroup(pages);
  }

  public static RawFile strings(RawPage... pages) {
    return of("optional binary v (STRING);").rowGroup(pages);
  }

  public RawFile rowGroup(RawPage... pages) {
    groups.add(List.of(pages));
    return this;
  }

  public RawFile codec(CompressionCodec value) {
    codec = value;
    return this;
  }

  /** Null leaves the field out. */
  public RawFile createdBy(String value) {
    createdBy = value;
    return this;
  }

  /** Adds an offset index, whether or not the pages start on rows. */
  public RawFile indexed() {
    indexed = true;
    return this;
  }

  public RawFile footer(Consumer<FileMetaData> value) {
    edit = edit.andThen(value);
    return this;
  }

  /** Edits the metadata of every chunk. */
  public RawFile chunks(Consumer<ColumnMetaData> value) {
    return footer(
        footer ->
            footer.row_groups.forEach(
                group -> group.columns.forEach(chunk -> value.accept(chunk.meta_data))));
  }

  public RawFile statistics(Statistics value) {
    return chunks(chunk -> chunk.setStatistics(value));
  }

  public static Statistics bounds(Object min, Object max) {
    return new Statistics().setMin_value(bytes(min)).setMax_value(bytes(max));
  }

  public static Statistics deprecatedBounds(Object min, Object max) {
    return new Statistics().setMin(bytes(min)).setMax(bytes(max));
  }

  public static byte[] bytes(Object value) {
    return PlainValues.encode(value).getBytes();
  }

  public byte[] toBytes() throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(ParquetFileWriter.MAGIC);
    var empty =
        new ParquetMetadata(
            new org.apache.parquet.hadoop.metadata.FileMetaData(schema, Map.of(), createdBy),
            List.of());
    FileMetaData footer = new ParquetMetadataConverter().toParquetMetadata(1, empty);
    IdentityHashMap<ColumnChunk, OffsetIndex> indexes = new IdentityHashMap<>();
    for (List<RawPage> pages : groups) {
      RowGroup group = new RowGroup(new ArrayList<>(), 0, 0);
      for (ColumnDescriptor column : schema.getColumns()) {
        OffsetIndex index = new OffsetIndex(new ArrayList<>());
        ColumnChunk chunk = writeChunk(column, pages, group, index, out);
        chunk.meta_data.setType(
            footer.schema.stream()
                .filter(SchemaElement::isSetType)
                .toList()
                .get(group.columns.size())
                .type);
        group.addToColumns(chunk);
        indexes.put(chunk, index);
      }
      footer.addToRow_groups(group);
      footer.num_rows += group.num_rows;
    }
    for (RowGroup group : indexed ? footer.row_groups : List.<RowGroup>of()) {
      for (ColumnChunk chunk : group.columns) {
        Tamper.append(indexes.get(chunk), chunk, out);
      }
    }
    edit.accept(footer);
    return FileLayout.assemble(out, footer);
  }

  private ColumnChunk writeChunk(
      ColumnDescriptor column,
      List<RawPage> pages,
      RowGroup group,
      OffsetIndex index,
      ByteArrayOutputStream out)
      throws IOException {
    ColumnMetaData meta =
        new ColumnMetaData(
            null, new ArrayList<>(), List.of(column.getPath()), codec, 0, 0, 0, out.size());
    long rows = 0;
    for (RawPage raw : pages) {
      FileLayout.Page page = raw.build(column, codec, out.size());
      Util.writePageHeader(page.header(), out);
      out.write(page.body());
      meta.total_compressed_size += page.size();
      meta.total_uncompressed_size +=
          (long) page.headerSize() + page.header().uncompressed_page_size;
      if (page.isDictionary()) {
        meta.setDictionary_page_offset(page.offset()).setData_page_offset(out.size());
      } else if (page.header().type != PageType.INDEX_PAGE) {
        index.addToPage_locations(new PageLocation(page.offset(), page.size(), rows));
        meta.num_values += page.valueCount();
        rows += column.getMaxRepetitionLevel() == 0 ? page.valueCount() : raw.rowCount();
        if (!meta.encodings.contains(page.encoding())) {
          meta.addToEncodings(page.encoding());
        }
      }
    }
    group
        .setNum_rows(rows)
        .setTotal_byte_size(group.total_byte_size + meta.total_uncompressed_size);
    return new ColumnChunk(0).setMeta_data(meta);
  }
}
