package dev.dovetail.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/**
 * Writes the input of the {@link Rehearsal} into a folder. It runs in a JVM of its own, which keeps
 * parquet-java's classes out of the archive.
 */
public final class SampleFiles {
  private static final int FILES = 3;
  private static final int ROWS = 500;
  private static final MessageType SCHEMA =
      MessageTypeParser.parseMessageType(
          """
      message sample {
        required int64 id;
        optional int32 price (DECIMAL(7, 2));
        optional double weight;
        optional binary name (STRING);
        repeated int32 tags;
      }""");

  private SampleFiles() {}

  public static void main(String[] args) throws IOException {
    Path folder = Files.createDirectories(Path.of(args[0]));
    for (int file = 0; file < FILES; file++) {
      try (ParquetWriter<Group> writer =
          ExampleParquetWriter.builder(new LocalOutputFile(folder.resolve(file + ".parquet")))
              .withConf(new PlainParquetConfiguration())
              .withType(SCHEMA)
              .build()) {
        for (int row = file * ROWS; row < (file + 1) * ROWS; row++) {
          Group values = new SimpleGroup(SCHEMA).append("id", (long) row);
          if (row % 7 != 0) {
            values
                .append("price", row / 9)
                .append("weight", row / 4.0)
                .append("name", "n" + row / 50)
                .append("tags", row % 3);
          }
          writer.write(values);
        }
      }
    }
  }
}
