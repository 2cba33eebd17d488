package dev.dovetail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** Partition folders of tiny files, whose ids count up from 0 over all of them. */
final class TinyFiles {
  static final int ROWS = 10;

  private static final MessageType SCHEMA =
      MessageTypeParser.parseMessageType(
          "message m { optional int64 id = 1; optional int32 day = 2; }");

  private TinyFiles() {}

  static List<Path> write(Path folder, int partitions, int filesEach) throws IOException {
    List<Path> files = new ArrayList<>();
    for (int n = 0; n < partitions * filesEach; n++) {
      int day = n / filesEach;
      Path file = Files.createDirectories(folder.resolve("day=" + day)).resolve(n + ".parquet");
      try (ParquetWriter<Group> writer =
          ExampleParquetWriter.builder(new LocalOutputFile(file))
              .withConf(new PlainParquetConfiguration())
              .withPageSize(1024)
              .withType(SCHEMA)
              .build()) {
        for (long id = (long) n * ROWS; id < (n + 1L) * ROWS; id++) {
          writer.write(new SimpleGroup(SCHEMA).append("id", id).append("day", day));
        }
      }
      files.add(file);
    }
    return files;
  }

  /** Requires, through DuckDB, each id once and in its own partition. */
  static void assertWhole(List<Path> files, int partitions, int filesEach) throws IOException {
    long rows = (long) ROWS * partitions * filesEach;
    assertThat(
            DuckDb.query(
                "select concat_ws(' ', count(*), count(distinct id), min(id), max(id), bool_and(day = id // "
                    + ROWS * filesEach
                    + " and contains(filename, '/day=' || day || '/'))) from read_parquet(FILES, hive_partitioning = false, filename = true)",
                files))
        .containsExactly(rows + " " + rows + " 0 " + (rows - 1) + " true");
  }

  /** What a reader's pattern finds, in hidden folders too. */
  static List<Path> under(Path folder) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(path -> path.toString().endsWith(".parquet")).toList();
    }
  }
}
