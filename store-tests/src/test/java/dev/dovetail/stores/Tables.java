package dev.dovetail.stores;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.types.Types;

/** Writes and reads tables with Iceberg's own code. */
final class Tables {
  static final TableIdentifier NAME = TableIdentifier.of("db", "t");
  static final Schema SCHEMA =
      new Schema(
          Types.NestedField.required(1, "id", Types.LongType.get()),
          Types.NestedField.required(2, "part", Types.IntegerType.get()),
          Types.NestedField.optional(3, "text", Types.StringType.get()));

  private Tables() {}

  /** A SQLite catalog named {@code default}, with the namespace {@code db}. */
  static JdbcCatalog sqlite(Path file, Map<String, String> settings) {
    Map<String, String> properties = new HashMap<>(settings);
    properties.put("uri", "jdbc:sqlite:" + file);
    JdbcCatalog catalog = new JdbcCatalog();
    catalog.setConf(new Configuration());
    catalog.initialize("default", properties);
    catalog.createNamespace(NAME.namespace());
    return catalog;
  }

  /** Commits files of random text, dealt out over some partitions. */
  static Table fill(Table table, int files, int rowsEach, int parts) {
    AppendFiles append = table.newFastAppend();
    IntStream.range(0, files)
        .parallel()
        .mapToObj(file -> write(table, (long) file * rowsEach, rowsEach, file % parts))
        .toList()
        .forEach(append::appendFile);
    append.commit();
    return table;
  }

  static DataFile write(Table table, long firstId, int rows, int part) {
    Record row = GenericRecord.create(SCHEMA).copy("part", part);
    PartitionKey partition = new PartitionKey(table.spec(), SCHEMA);
    partition.partition(row);
    DataWriter<Record> writer =
        new GenericFileWriterFactory.Builder(table)
            .build()
            .newDataWriter(
                OutputFileFactory.builderFor(table, 0, firstId).build().newOutputFile(),
                table.spec(),
                partition);
    Random random = new Random(firstId);
    byte[] noise = new byte[48];
    try (writer) {
      for (long id = firstId; id < firstId + rows; id++) {
        random.nextBytes(noise);
        writer.write(row.copy("id", id, "text", Base64.getEncoder().encodeToString(noise)));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return writer.toDataFile();
  }

  static List<String> files(Table table) throws IOException {
    table.refresh();
    List<String> files = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
      tasks.forEach(task -> files.add(task.file().location()));
    }
    return files;
  }

  static List<String> rows(Table table) throws IOException {
    table.refresh();
    List<String> rows = new ArrayList<>();
    try (CloseableIterable<Record> records = IcebergGenerics.read(table).build()) {
      records.forEach(record -> rows.add(record.toString()));
    }
    Collections.sort(rows);
    return rows;
  }

  /** Runs a compaction, which must leave the same rows in one file. */
  static Run assertCompacts(Table table, Callable<Run> compaction) throws Exception {
    List<String> before = rows(table);
    assertThat(files(table)).hasSizeGreaterThan(1);
    Run run = compaction.call().succeeds();
    assertThat(files(table)).hasSize(1);
    assertThat(rows(table)).isNotEmpty().isEqualTo(before);
    return run;
  }
}
