package dev.dovetail.contract.internal.io;

import dev.dovetail.contract.internal.data.Cell;
import dev.dovetail.contract.internal.data.PlainValues;
import dev.dovetail.contract.internal.data.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.HadoopParquetConfiguration;
import org.apache.parquet.example.DummyRecordConverter;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;

/** Reads levels and values with parquet-java's column readers. */
public final class ParquetJavaReader {
  private ParquetJavaReader() {}

  /** The rows of a row group that pruning left, and their positions in the file. */
  public record Survivors(List<Long> positions, Table rows) {}

  public static Table read(List<Path> files) throws IOException {
    List<Table> parts = new ArrayList<>();
    for (Path file : files) {
      try (ParquetFileReader reader = open(file, options())) {
        parts.add(Table.empty(reader.getFileMetaData().getSchema()));
        parts.addAll(rowGroups(reader));
      }
    }
    return Table.concat(parts);
  }

  public static List<Table> rowGroups(Path file) throws IOException {
    try (ParquetFileReader reader = open(file, options())) {
      return rowGroups(reader);
    }
  }

  private static List<Table> rowGroups(ParquetFileReader reader) throws IOException {
    List<Table> groups = new ArrayList<>();
    for (PageReadStore pages = reader.readNextRowGroup();
        pages != null;
        pages = reader.readNextRowGroup()) {
      groups.add(table(reader, pages));
    }
    return groups;
  }

  /** Reads with statistics, dictionaries, column indexes and bloom filters all pruning. */
  public static List<Survivors> read(Path file, FilterPredicate filter) throws IOException {
    ParquetReadOptions.Builder options =
        options()
            .withRecordFilter(FilterCompat.get(filter))
            .useStatsFilter()
            .useDictionaryFilter()
            .useColumnIndexFilter()
            .useBloomFilter();
    List<Survivors> groups = new ArrayList<>();
    try (ParquetFileReader reader = open(file, options)) {
      for (PageReadStore pages = reader.readNextFilteredRowGroup();
          pages != null;
          pages = reader.readNextFilteredRowGroup()) {
        long first = pages.getRowIndexOffset().orElseThrow();
        List<Long> positions = new ArrayList<>();
        pages
            .getRowIndexes()
            .orElse(LongStream.range(0, pages.getRowCount()).iterator())
            .forEachRemaining((long row) -> positions.add(first + row));
        groups.add(new Survivors(positions, table(reader, pages)));
      }
    }
    return groups;
  }

  /** The rows of the row groups that a task would read whose split is this range of bytes. */
  public static long rowsInSplit(Path file, long start, long end) throws IOException {
    try (ParquetFileReader reader = open(file, options().withRange(start, end))) {
      return reader.getRecordCount();
    }
  }

  private static ParquetReadOptions.Builder options() {
    return ParquetReadOptions.builder(new HadoopParquetConfiguration(Codecs.CONFIGURATION))
        .withCodecFactory(new Codecs());
  }

  private static ParquetFileReader open(Path file, ParquetReadOptions.Builder options)
      throws IOException {
    return ParquetFileReader.open(new BytesFile(Files.readAllBytes(file)), options.build());
  }

  private static Table table(ParquetFileReader file, PageReadStore pages) {
    MessageType schema = file.getFileMetaData().getSchema();
    ColumnReadStoreImpl store =
        new ColumnReadStoreImpl(
            pages,
            new DummyRecordConverter(schema).getRootConverter(),
            schema,
            file.getFileMetaData().getCreatedBy());
    Table table = Table.empty(schema);
    List<ColumnDescriptor> columns = schema.getColumns();
    for (int i = 0; i < columns.size(); i++) {
      ColumnDescriptor column = columns.get(i);
      ColumnReader reader = store.getColumnReader(column);
      for (long row = 0; row < pages.getRowCount(); row++) {
        do {
          int definition = reader.getCurrentDefinitionLevel();
          Binary value = definition == column.getMaxDefinitionLevel() ? value(reader) : null;
          table
              .columns()
              .get(i)
              .add(new Cell(reader.getCurrentRepetitionLevel(), definition, value));
          reader.consume();
        } while (reader.getCurrentRepetitionLevel() != 0);
      }
    }
    return table;
  }

  private static Binary value(ColumnReader reader) {
    return PlainValues.encode(
        switch (reader.getDescriptor().getPrimitiveType().getPrimitiveTypeName()) {
          case BOOLEAN -> reader.getBoolean();
          case INT32 -> reader.getInteger();
          case INT64 -> reader.getLong();
          case FLOAT -> reader.getFloat();
          case DOUBLE -> reader.getDouble();
          default -> reader.getBinary().getBytes();
        });
  }
}
