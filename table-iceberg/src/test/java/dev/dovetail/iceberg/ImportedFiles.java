package dev.dovetail.iceberg;

import static dev.dovetail.iceberg.Fixtures.*;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** Files that parquet-java wrote, in any spelling, registered without manifest metrics. */
final class ImportedFiles {
  private ImportedFiles() {}

  /** Five files of one row. */
  static void append(Table table, String schema, Consumer<Group> fill) throws IOException {
    append(table, "", schema, fill);
  }

  /** The same in a partition, which is given as {@code a=1/b=2}. */
  static void append(Table table, String partition, String schema, Consumer<Group> fill)
      throws IOException {
    append(table, partition, schema, List.of(fill));
  }

  /** Five files with the same rows. */
  static void append(Table table, String partition, String schema, List<Consumer<Group>> rows)
      throws IOException {
    MessageType type = MessageTypeParser.parseMessageType(schema);
    List<DataFile> files = new ArrayList<>();
    for (int i = 0; i < 5; i++) {
      Path path = Path.of(table.location(), UUID.randomUUID() + ".parquet");
      try (ParquetWriter<Group> writer =
          ExampleParquetWriter.builder(new LocalOutputFile(path)).withType(type).build()) {
        for (Consumer<Group> fill : rows) {
          Group row = new SimpleGroup(type);
          fill.accept(row);
          writer.write(row);
        }
      }
      files.add(
          DataFiles.builder(table.spec())
              .withPath(path.toString())
              .withPartitionPath(partition)
              .withRecordCount(rows.size())
              .withFileSizeInBytes(Files.size(path))
              .build());
    }
    Fixtures.append(table, files);
  }

  /** As {@code add_files} and {@code migrate} do. */
  static Table withNameMapping(Table table) {
    table
        .updateProperties()
        .set(
            TableProperties.DEFAULT_NAME_MAPPING,
            NameMappingParser.toJson(MappingUtil.create(table.schema())))
        .commit();
    return table;
  }
}
