package dev.dovetail.iceberg;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.engine.CompactionResult;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.SortOrderComparators;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.InclusiveMetricsEvaluator;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;

/** Tables of random points to sort, and what Iceberg's own code makes of the result. */
final class Points {
  static final Schema SCHEMA =
      new Schema(
          required(1, "id", Types.LongType.get()),
          optional(2, "x", Types.IntegerType.get()),
          optional(3, "y", Types.IntegerType.get()),
          optional(4, "kind", Types.StringType.get()));
  static final int SIDE = 1_000_000;

  /** So many rows make a file of about {@link #TARGET} bytes. */
  static final int FULL = 2000;

  static final int TARGET = 24_000;

  private final Random random = new Random(11);

  static Catalog.TableBuilder table(Path folder) {
    return Fixtures.table(folder, SCHEMA)
        .withProperty(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, "" + TARGET)
        .withProperty(TableProperties.PARQUET_COMPRESSION, "zstd");
  }

  /** Rows with x in a range, and y anywhere. */
  List<Record> rows(int count, int fromX, int toX) {
    return rows(count, fromX, toX, 0, SIDE);
  }

  List<Record> rows(int count, int fromX, int toX, int fromY, int toY) {
    return Stream.generate(
            () ->
                DeleteFiles.row(
                    SCHEMA,
                    random.nextLong(1L << 40),
                    random.nextInt(fromX, toX),
                    random.nextInt(fromY, toY),
                    "a"))
        .limit(count)
        .toList();
  }

  /** Appends files whose x lie in a range. */
  List<DataFile> append(Table table, int files, int rowsEach, int fromX, int toX)
      throws IOException {
    List<DataFile> added = new ArrayList<>();
    for (int i = 0; i < files; i++) {
      added.add(Fixtures.write(table, rows(rowsEach, fromX, toX)));
    }
    Fixtures.append(table, added);
    return added;
  }

  List<DataFile> scatter(Table table, int files, int rowsEach) throws IOException {
    return append(table, files, rowsEach, 0, SIDE);
  }

  static TableCompaction.Builder sort(Table table, String order) {
    return TableCompaction.builder(table).sortOrder(order);
  }

  static CompactionResult run(TableCompaction.Builder job) throws IOException {
    return job.build().plan().execute();
  }

  /** The rows as they are stored, in the order of the files' names. */
  static List<Record> stored(Table table, Schema schema, List<DataFile> files) throws IOException {
    List<Record> rows = new ArrayList<>();
    for (DataFile file : files.stream().sorted(Comparator.comparing(DataFile::location)).toList()) {
      try (CloseableIterable<Record> records =
          FormatModelRegistry.<Record, Object>readBuilder(
                  FileFormat.PARQUET, Record.class, table.io().newInputFile(file))
              .project(schema)
              .build()) {
        records.forEach(rows::add);
      }
    }
    return rows;
  }

  static void assertSorted(Table table, List<DataFile> files, SortOrder order) throws IOException {
    Comparator<StructLike> icebergs = SortOrderComparators.forSchema(table.schema(), order);
    assertThat(stored(table, table.schema(), files))
        .isNotEmpty()
        .isSortedAccordingTo(
            Comparator.comparing(
                row -> new InternalRecordWrapper(table.schema().asStruct()).wrap(row), icebergs));
  }

  /** The share of the rows in the files that Iceberg's scan picks for one value of a column. */
  static double shareRead(Table table, String column) throws IOException {
    List<DataFile> files = Fixtures.files(table);
    int probes = 100;
    long read = 0;
    for (int i = 0; i < probes; i++) {
      InclusiveMetricsEvaluator filter =
          new InclusiveMetricsEvaluator(
              table.schema(), Expressions.equal(column, (2 * i + 1) * (SIDE / probes / 2)));
      read += files.stream().filter(filter::eval).mapToLong(DataFile::recordCount).sum();
    }
    return (double) read / probes / files.stream().mapToLong(DataFile::recordCount).sum();
  }
}
