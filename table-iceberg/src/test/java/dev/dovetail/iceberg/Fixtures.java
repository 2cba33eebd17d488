package dev.dovetail.iceberg;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.engine.CompactionResult;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.encryption.EncryptedOutputFile;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.variants.Variant;
import org.apache.iceberg.variants.VariantObject;

/** Writes and reads tables with Iceberg's own code. */
final class Fixtures {
  static final Schema SIMPLE =
      new Schema(
          required(1, "id", Types.LongType.get()), optional(2, "name", Types.StringType.get()));

  private Fixtures() {}

  static Catalog.TableBuilder table(Path folder, Schema schema) {
    return PathTables.builder(folder.toString(), schema);
  }

  /** A table of {@link #SIMPLE} rows, in five files of ten. */
  static Table smallFiles(Catalog.TableBuilder builder) throws IOException {
    Table table = builder.create();
    appendFiles(table, 0, 5, 10);
    return table;
  }

  static void appendFiles(Table table, long firstId, int files, int rowsEach) throws IOException {
    AppendFiles append = table.newAppend();
    for (int i = 0; i < files; i++) {
      append.appendFile(write(table, simpleRows(table, firstId + (long) i * rowsEach, rowsEach)));
    }
    append.commit();
  }

  static List<Record> simpleRows(Table table, long firstId, int count) {
    Random random = new Random(firstId);
    List<Record> rows = new ArrayList<>();
    for (long id = firstId; id < firstId + count; id++) {
      Record row = GenericRecord.create(table.schema());
      row.setField("id", id);
      row.set(1, id % 7 == 0 ? null : Long.toHexString(random.nextLong()));
      rows.add(row);
    }
    return rows;
  }

  static GenericFileWriterFactory writers(Table table) {
    return new GenericFileWriterFactory.Builder(table).build();
  }

  static EncryptedOutputFile newFile(Table table, FileFormat format) {
    return OutputFileFactory.builderFor(table, 0, 0).format(format).build().newOutputFile();
  }

  /** One file, in the partition of its first row. */
  static DataFile write(Table table, List<Record> rows) throws IOException {
    return write(table, FileFormat.PARQUET, rows);
  }

  static DataFile write(Table table, FileFormat format, List<Record> rows) throws IOException {
    PartitionKey partition = new PartitionKey(table.spec(), table.schema());
    partition.partition(new InternalRecordWrapper(table.schema().asStruct()).wrap(rows.get(0)));
    DataWriter<Record> writer =
        new GenericFileWriterFactory.Builder(table)
            .dataFileFormat(format)
            .build()
            .newDataWriter(newFile(table, format), table.spec(), partition);
    try (writer) {
      rows.forEach(writer::write);
    }
    return writer.toDataFile();
  }

  static void append(Table table, List<DataFile> files) {
    AppendFiles append = table.newAppend();
    files.forEach(append::appendFile);
    append.commit();
  }

  static void deletePosition(Table table, DataFile file, long position) throws IOException {
    PositionDeleteWriter<Record> writer =
        writers(table)
            .newPositionDeleteWriter(newFile(table, FileFormat.PARQUET), table.spec(), null);
    try (writer) {
      writer.write(PositionDelete.<Record>create().set(file.location(), position));
    }
    table.newRowDelta().addDeletes(writer.toDeleteFile()).commit();
  }

  static void deleteEqual(Table table, long id) throws IOException {
    Schema key = table.schema().select("id");
    EqualityDeleteWriter<Record> writer =
        new GenericFileWriterFactory.Builder(table)
            .equalityFieldIds(new int[] {1})
            .equalityDeleteRowSchema(key)
            .build()
            .newEqualityDeleteWriter(newFile(table, FileFormat.PARQUET), table.spec(), null);
    try (writer) {
      writer.write(GenericRecord.create(key).copy("id", id));
    }
    table.newRowDelta().addDeletes(writer.toDeleteFile()).commit();
  }

  static List<DataFile> files(Table table) throws IOException {
    table.refresh();
    List<DataFile> files = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks = table.newScan().includeColumnStats().planFiles()) {
      tasks.forEach(task -> files.add(task.file()));
    }
    return files;
  }

  static List<Path> parquetOnDisk(Path folder) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(path -> path.toString().endsWith(".parquet")).sorted().toList();
    }
  }

  static List<String> rows(Table table) throws IOException {
    return rows(table, Expressions.alwaysTrue());
  }

  /** The matching rows as sorted text. */
  static List<String> rows(Table table, Expression filter) throws IOException {
    table.refresh();
    return rows(IcebergGenerics.read(table).where(filter), table.schema().columns().size());
  }

  static List<String> rows(IcebergGenerics.ScanBuilder scan, int columns) throws IOException {
    List<String> rows = new ArrayList<>();
    try (CloseableIterable<Record> records = scan.build()) {
      // With position deletes, the reader leaves a column of positions behind the table's.
      records.forEach(record -> rows.add(text(record, columns)));
    }
    Collections.sort(rows);
    return rows;
  }

  private static String text(Record record, int fields) {
    return IntStream.range(0, fields).mapToObj(i -> text(record.get(i))).toList().toString();
  }

  private static String text(Object value) {
    if (value instanceof Record record) {
      return text(record, record.size());
    }
    if (value instanceof Variant variant) {
      VariantObject object = variant.value().asObject();
      return object.get("count").asPrimitive().get()
          + " "
          + object.get("label").asPrimitive().get();
    }
    if (value instanceof ByteBuffer buffer) {
      return text(ByteBuffers.toByteArray(buffer));
    }
    return value instanceof byte[] bytes ? Arrays.toString(bytes) : String.valueOf(value);
  }

  static CompactionResult compact(Table table) throws IOException {
    return TableCompaction.builder(table).verify(true).build().plan().execute();
  }

  static CompactionResult rewriteAll(Table table) throws IOException {
    return TableCompaction.builder(table)
        .option("rewrite-all", "true")
        .verify(true)
        .build()
        .plan()
        .execute();
  }

  /** Runs DuckDB on one file, and returns the first column. */
  static List<String> duckDb(String sql, String file) throws SQLException {
    try (Connection db = DriverManager.getConnection("jdbc:duckdb:");
        PreparedStatement statement = db.prepareStatement(sql)) {
      statement.setString(1, file);
      List<String> values = new ArrayList<>();
      try (ResultSet result = statement.executeQuery()) {
        while (result.next()) {
          values.add(result.getString(1));
        }
      }
      return values;
    }
  }

  /** Compacts a table, which must leave one file and the same rows. */
  static CompactionResult assertMerges(Table table) throws IOException {
    List<String> before = rows(table);

    CompactionResult result = compact(table);

    assertThat(result.skipped()).isEmpty();
    assertThat(files(table)).hasSize(1);
    assertThat(rows(table)).isEqualTo(before);
    return result;
  }

  static void appendRandomFiles(Table table, int count) throws IOException {
    List<DataFile> files = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      files.add(write(table, AllTypes.rows(table.schema(), new Random(i), 20)));
    }
    append(table, files);
  }
}
