package dev.dovetail.cli;

import dev.dovetail.iceberg.PathTables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;

/** A path-based table of many tiny files, each of which has ten rows with ids of their own. */
final class TinyTable {
  private static final Schema SCHEMA =
      new Schema(
          Types.NestedField.optional(1, "id", Types.LongType.get()),
          Types.NestedField.optional(2, "day", Types.IntegerType.get()));

  private TinyTable() {}

  static void create(Path folder, int partitions, int filesEach) throws IOException {
    PartitionSpec spec = PartitionSpec.builderFor(SCHEMA).identity("day").build();
    Table table = PathTables.builder(folder.toString(), SCHEMA).withPartitionSpec(spec).create();
    AppendFiles append = table.newFastAppend();
    List<Path> files = TinyFiles.write(folder.resolve("data"), partitions, filesEach);
    for (Path file : files) {
      append.appendFile(
          DataFiles.builder(spec)
              .withPath(file.toString())
              .withPartitionPath(file.getParent().getFileName().toString())
              .withFileSizeInBytes(Files.size(file))
              .withRecordCount(TinyFiles.ROWS)
              .build());
    }
    append.commit();
  }

  /** The live files, as Iceberg lists them. */
  static List<Path> files(Path folder) throws IOException {
    List<Path> files = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks =
        PathTables.load(folder.toString()).newScan().planFiles()) {
      tasks.forEach(task -> files.add(Path.of(task.file().location())));
    }
    return files;
  }
}
