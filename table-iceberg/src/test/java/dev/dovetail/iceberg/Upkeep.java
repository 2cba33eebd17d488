package dev.dovetail.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.jdbc.JdbcCatalog;

/** The old tables, other writers and catalogs that tests of upkeep need. */
final class Upkeep {
  private static final Pattern TIME =
      Pattern.compile("(\"(?:timestamp|last-updated)-ms\" ?: ?)(\\d+)");

  private Upkeep() {}

  static JdbcCatalog catalog(Path warehouse, String name, Map<String, String> more) {
    Map<String, String> properties = new HashMap<>(more);
    properties.put("uri", "jdbc:sqlite:" + warehouse.resolve("catalog.db"));
    properties.put("warehouse", warehouse.toString());
    return (JdbcCatalog)
        CatalogUtil.loadCatalog(
            JdbcCatalog.class.getName(), name, properties, HadoopSettings.configuration());
  }

  static List<Path> filesIn(Path folder) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(Files::isRegularFile).sorted().toList();
    }
  }

  static void age(Path file, Duration age) {
    assertThat(file.toFile().setLastModified(Instant.now().minus(age).toEpochMilli())).isTrue();
  }

  /** Five rows, written but not committed. */
  static DataFile newFile(Table table, long firstId) throws IOException {
    return Fixtures.write(table, Fixtures.simpleRows(table, firstId, 5));
  }

  /** An empty checkpoint, with the summary that Flink's sink gives it. */
  static long flinkCommit(Table table, String job, int checkpoint) {
    table
        .newAppend()
        .set("flink.job-id", job)
        .set("flink.operator-id", "sink")
        .set("flink.max-committed-checkpoint-id", Integer.toString(checkpoint))
        .commit();
    return table.currentSnapshot().snapshotId();
  }

  /** Moves the whole history of a path-based table into the past, and loads it again. */
  static Table backdate(Path table, Duration by) throws IOException {
    for (Path file : filesIn(table.resolve("metadata"))) {
      if (file.toString().endsWith(".metadata.json")) {
        Files.writeString(
            file,
            TIME.matcher(Files.readString(file))
                .replaceAll(
                    time -> time.group(1) + (Long.parseLong(time.group(2)) - by.toMillis())));
      }
    }
    return PathTables.load(table.toString());
  }

  static Table copy(Path table, Path to) throws IOException {
    for (Path file : filesIn(table)) {
      Path target = to.resolve(table.relativize(file));
      Files.createDirectories(target.getParent());
      Files.copy(file, target);
    }
    return PathTables.load(to.toString());
  }

  static List<Long> snapshotIds(Iterable<Snapshot> snapshots) {
    return StreamSupport.stream(snapshots.spliterator(), false).map(Snapshot::snapshotId).toList();
  }

  /** The bytes of a column in the live file whose least id this is. */
  static long columnSize(Table table, long leastId, int fieldId) {
    try {
      return Meddling.fileFrom(table, leastId).columnSizes().get(fieldId);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
