package dev.dovetail.contract.internal.io;

import dev.dovetail.contract.internal.data.Cell;
import dev.dovetail.contract.internal.data.PlainValues;
import dev.dovetail.contract.internal.data.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;

/** Writes tables with parquet-java's column writers. */
public final class ParquetJavaWriter {
  private ParquetJavaWriter() {}

  public static Path write(Path path, Table table, InputFormat format) throws IOException {
    MessageType schema = table.schema();
    ParquetProperties properties =
        ParquetProperties.builder()
            .withWriterVersion(format.v2() ? WriterVersion.PARQUET_2_0 : WriterVersion.PARQUET_1_0)
            .withValuesWriterFactory(new ChosenEncodings(schema, format))
            .withPageRowCountLimit(format.pageRows())
            .withMinRowCountForPageSizeCheck(Math.min(100, format.pageRows()))
            .withStatisticsEnabled(format.extras().contains(InputFormat.Extra.STATISTICS))
            .withPageWriteChecksumEnabled(format.extras().contains(InputFormat.Extra.CHECKSUMS))
            .withBloomFilterEnabled(format.extras().contains(InputFormat.Extra.BLOOM_FILTERS))
            .withMaxBloomFilterBytes(2048)
            .build();
    List<List<List<Cell>>> rows =
        IntStream.range(0, table.columns().size()).mapToObj(table::rows).toList();
    int rowCount = table.rowCount();
    Codecs codecs = new Codecs();
    BytesInputCompressor compressor = codecs.getCompressor(format.codec());
    try (ParquetFileWriter file =
        new ParquetFileWriter(
            new LocalOutputFile(path),
            schema,
            ParquetFileWriter.Mode.CREATE,
            Long.MAX_VALUE,
            0,
            null,
            properties)) {
      file.start();
      for (int start = 0; start < rowCount; ) {
        int end = start + Math.min(format.groupRows(), rowCount - start);
        try (ColumnChunkPageWriteStore pages =
                new ColumnChunkPageWriteStore(
                    compressor,
                    schema,
                    properties.getAllocator(),
                    properties.getColumnIndexTruncateLength(),
                    properties.getPageWriteChecksumEnabled());
            ColumnWriteStore store = properties.newColumnWriteStore(schema, pages, pages)) {
          writeRows(schema.getColumns(), rows, start, end, store);
          file.startBlock(end - start);
          store.flush();
          pages.flushToFileWriter(file);
          file.endBlock();
        }
        start = end;
      }
      file.end(Map.of());
    } finally {
      codecs.release();
    }
    if (!format.extras().contains(InputFormat.Extra.INDEXES)) {
      FileLayout.editFooter(
          path,
          footer ->
              footer.row_groups.forEach(group -> group.columns.forEach(FileLayout::removeIndexes)));
    }
    return path;
  }

  private static void writeRows(
      List<ColumnDescriptor> columns,
      List<List<List<Cell>>> rows,
      int start,
      int end,
      ColumnWriteStore store) {
    List<ColumnWriter> writers = columns.stream().map(store::getColumnWriter).toList();
    for (int row = start; row < end; row++) {
      for (int column = 0; column < columns.size(); column++) {
        for (Cell cell : rows.get(column).get(row)) {
          writeCell(cell, columns.get(column).getPrimitiveType(), writers.get(column));
        }
      }
      store.endRecord();
    }
  }

  private static void writeCell(Cell cell, PrimitiveType type, ColumnWriter writer) {
    Binary value = cell.value();
    int repetition = cell.repetition();
    int definition = cell.definition();
    if (value == null) {
      writer.writeNull(repetition, definition);
      return;
    }
    switch (type.getPrimitiveTypeName()) {
      case BOOLEAN -> writer.write(value.getBytes()[0] != 0, repetition, definition);
      case INT32 -> writer.write(PlainValues.asInt(value), repetition, definition);
      case INT64 -> writer.write(PlainValues.asLong(value), repetition, definition);
      case FLOAT -> writer.write(PlainValues.asFloat(value), repetition, definition);
      case DOUBLE -> writer.write(PlainValues.asDouble(value), repetition, definition);
      default -> writer.write(value, repetition, definition);
    }
  }
}
