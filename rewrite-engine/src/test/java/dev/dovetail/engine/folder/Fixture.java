package dev.dovetail.engine.folder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.engine.CompactionResult;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.crypto.FileEncryptionProperties;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.parquet.schema.Type;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** An input and an output folder, written and read by parquet-java and DuckDB. */
abstract class Fixture {
  private static Connection duckDb;

  @TempDir Path temp;
  Path in;
  Path out;

  @BeforeAll
  static void openDuckDb() throws SQLException {
    duckDb = DriverManager.getConnection("jdbc:duckdb:");
    sql("SET autoinstall_known_extensions = false");
  }

  @AfterAll
  static void closeDuckDb() throws SQLException {
    duckDb.close();
  }

  @BeforeEach
  void createFolders() throws IOException {
    in = Files.createDirectory(temp.resolve("in"));
    out = temp.resolve("out");
  }

  FolderCompaction.Builder job() {
    return FolderCompaction.builder(List.of(in), out);
  }

  static CompactionResult run(FolderCompaction.Builder job) throws IOException {
    return job.build().plan().execute();
  }

  CompactionResult compact() throws IOException {
    return run(job());
  }

  CompactionResult compact(Path... inputs) throws IOException {
    return run(FolderCompaction.builder(List.of(inputs), out));
  }

  CompactionResult drop(String... columns) throws IOException {
    return run(job().dropColumns(List.of(columns)));
  }

  CompactionResult mergeSchemas() throws IOException {
    return run(job().mergeSchemas(true));
  }

  /** A file of one column, {@code id}, with one row. */
  Path id(String name, int id) throws IOException {
    return write(name, "required int32 id;", of(id));
  }

  Path encrypted(String name) throws IOException {
    FileEncryptionProperties encryption =
        FileEncryptionProperties.builder("sixteen-byte-key".getBytes(StandardCharsets.US_ASCII))
            .build();
    return write(
        name, schema("required int32 id;"), writer -> writer.withEncryption(encryption), of(0));
  }

  Path text(String name, String content) throws IOException {
    return Files.writeString(newFile(name), content);
  }

  Path query(String name, String select) throws IOException {
    Path file = newFile(name);
    sql("COPY (" + select + ") TO " + literal(file) + " (FORMAT parquet)");
    return file;
  }

  Path write(String name, String fields, List<?>... rows) throws IOException {
    return write(name, fields, Map.of(), rows);
  }

  Path write(String name, String fields, Map<String, String> keys, List<?>... rows)
      throws IOException {
    return write(name, schema(fields), writer -> writer.withExtraMetaData(keys), rows);
  }

  Path write(
      String name,
      MessageType schema,
      UnaryOperator<ExampleParquetWriter.Builder> options,
      List<?>... rows)
      throws IOException {
    Path file = newFile(name);
    ExampleParquetWriter.Builder builder =
        ExampleParquetWriter.builder(new LocalOutputFile(file))
            .withConf(new PlainParquetConfiguration())
            .withType(schema);
    try (ParquetWriter<Group> writer = options.apply(builder).build()) {
      for (List<?> row : rows) {
        writer.write(fill(new SimpleGroup(schema), row));
      }
    }
    return file;
  }

  static MessageType schema(String fields) {
    return MessageTypeParser.parseMessageType("message m { " + fields + " }");
  }

  /** A row, a group, or the values of a repeated field. */
  static List<?> of(Object... values) {
    return Arrays.asList(values);
  }

  private static Group fill(Group group, List<?> values) {
    for (int i = 0; i < values.size(); i++) {
      Object field = values.get(i);
      for (Object value :
          group.getType().getType(i).isRepetition(Type.Repetition.REPEATED)
              ? (List<?>) field
              : of(field)) {
        if (value instanceof List<?> children) {
          fill(group.addGroup(i), children);
        } else if (value instanceof Integer number) {
          group.add(i, number);
        } else if (value instanceof Long number) {
          group.add(i, number);
        } else if (value instanceof byte[] bytes) {
          group.add(i, Binary.fromConstantByteArray(bytes));
        } else if (value != null) {
          group.add(i, (String) value);
        }
      }
    }
    return group;
  }

  private Path newFile(String name) throws IOException {
    Path file = in.resolve(name).normalize();
    Files.createDirectories(file.getParent());
    return file;
  }

  /** Every file in the output, hidden or not, by relative path. */
  List<String> outputs() throws IOException {
    try (Stream<Path> all = Files.walk(out)) {
      return all.filter(Files::isRegularFile)
          .map(file -> out.relativize(file).toString())
          .sorted()
          .toList();
    }
  }

  String onlyOutput() throws IOException {
    List<String> outputs = outputs();
    assertThat(outputs).hasSize(1);
    return outputs.get(0);
  }

  /** The rows of each output, as DuckDB prints them. */
  List<List<String>> rowsByFile() throws IOException {
    return outputs().stream().map(this::rows).toList();
  }

  List<String> rows(String output) {
    return sql(
        "SELECT * FROM read_parquet("
            + literal(out.resolve(output))
            + ", hive_partitioning = false)");
  }

  ParquetFileReader open(String output) throws IOException {
    return new ParquetFileReader(
        new LocalInputFile(out.resolve(output)),
        ParquetReadOptions.builder(new PlainParquetConfiguration()).build());
  }

  List<Type> fields(String output) throws IOException {
    try (ParquetFileReader reader = open(output)) {
      return reader.getFileMetaData().getSchema().getFields();
    }
  }

  Map<String, String> keys(String output) throws IOException {
    try (ParquetFileReader reader = open(output)) {
      return reader.getFileMetaData().getKeyValueMetaData();
    }
  }

  void assertNothingWritten() throws IOException {
    try (Stream<Path> entries = Files.list(temp)) {
      assertThat(entries).containsExactly(in);
    }
  }

  static String literal(Path path) {
    return "'" + path.toString().replace("'", "''") + "'";
  }

  static List<String> sql(String query) {
    List<String> rows = new ArrayList<>();
    boolean select = query.startsWith("SELECT");
    try (Statement statement = duckDb.createStatement()) {
      if (statement.execute(select ? "SELECT COLUMNS(*)::VARCHAR FROM (" + query + ")" : query)
          && select) {
        try (ResultSet result = statement.getResultSet()) {
          while (result.next()) {
            List<String> cells = new ArrayList<>();
            for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
              cells.add(result.getString(i));
            }
            rows.add(String.join("|", cells));
          }
        }
      }
    } catch (SQLException e) {
      throw new IllegalStateException(query, e);
    }
    return rows;
  }
}
