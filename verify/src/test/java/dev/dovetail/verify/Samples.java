package dev.dovetail.verify;

import dev.dovetail.format.io.LocalSourceFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** Writes files into a folder with DuckDB and parquet-java. */
public record Samples(Path folder) {
  public LocalSourceFile query(String name, String select) throws IOException {
    return query(name, select, "");
  }

  public LocalSourceFile query(String name, String select, String options) throws IOException {
    Path file = newFile(name);
    try (Connection duckdb = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duckdb.createStatement()) {
      statement.execute(
          "copy ("
              + select
              + ") to '"
              + file.toString().replace("'", "''")
              + "' (format parquet"
              + options
              + ")");
    } catch (SQLException e) {
      throw new IOException(e);
    }
    return LocalSourceFile.of(file);
  }

  LocalSourceFile oneRow(String name, String fields, Consumer<Group> row) throws IOException {
    return oneRow(name, fields, row, writer -> writer);
  }

  LocalSourceFile oneRow(
      String name,
      String fields,
      Consumer<Group> row,
      UnaryOperator<ExampleParquetWriter.Builder> settings)
      throws IOException {
    Path file = newFile(name);
    MessageType schema = MessageTypeParser.parseMessageType("message m {" + fields + "}");
    ExampleParquetWriter.Builder builder =
        ExampleParquetWriter.builder(new LocalOutputFile(file))
            .withConf(new PlainParquetConfiguration())
            .withType(schema)
            .withDictionaryEncoding(false);
    try (ParquetWriter<Group> writer = settings.apply(builder).build()) {
      Group values = new SimpleGroup(schema);
      row.accept(values);
      writer.write(values);
    }
    return LocalSourceFile.of(file);
  }

  private Path newFile(String name) throws IOException {
    Path file = folder.resolve(name + ".parquet");
    Files.createDirectories(file.getParent());
    return file;
  }
}
