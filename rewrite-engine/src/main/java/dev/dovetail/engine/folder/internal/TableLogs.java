package dev.dovetail.engine.folder.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Refuses the files of tables with a log, which alone says which of their rows still count. */
final class TableLogs {
  private static final Pattern ICEBERG_METADATA =
      Pattern.compile("(v\\d+|\\d+-.+)(\\.gz)?\\.metadata\\.json(\\.gz)?");
  private static final Pattern PAIMON_SCHEMA = Pattern.compile("schema-\\d+");
  private static final Pattern DUCKLAKE_FILE =
      Pattern.compile("ducklake-[0-9a-f-]{36}(-delete)?\\.parquet");

  /** Hive pads write ids to seven digits. A date, as in {@code base_20240131}, is not one. */
  private static final Pattern HIVE_WRITE =
      Pattern.compile("(base|delta|delete_delta)_(?!(19|20)\\d{6}(_|$))\\d{7,}(_v?\\d+)*");

  /** The entries by which a folder shows that it is a table's top. */
  private static final List<String> LOG_NAMES =
      List.of("_delta_log", ".hoodie", "_spark_metadata", "metadata", "schema");

  private enum Table {
    ICEBERG("an Iceberg table", "Compact it with --table."),
    DELTA("a Delta Lake table", "Compact it with Delta's OPTIMIZE."),
    HUDI("a Hudi table", "Compact it with Hudi's clustering."),
    PAIMON("a Paimon table", "Compact it with Paimon's compact procedure."),
    DUCKLAKE("a DuckLake table", "Compact it with ducklake_merge_adjacent_files."),
    HIVE("a transactional Hive table", "Compact it with Hive's ALTER TABLE ... COMPACT."),
    STREAM(
        "the output of a Spark stream",
        "Read it with Spark, write it to a plain folder and compact that.");

    private final String description;
    private final String wayOut;

    Table(String description, String wayOut) {
      this.description = description;
      this.wayOut = wayOut;
    }
  }

  private final Set<Path> cleared = new HashSet<>();

  /** Checks a path and the folders above it, without listing them. */
  void refuseAround(Path path) throws IOException {
    for (Path at = path; at != null && cleared.add(at); at = at.getParent()) {
      refuseEntry(Objects.requireNonNullElse(at.getParent(), at), at, false);
      if (Files.isDirectory(at)) {
        for (String name : LOG_NAMES) {
          refuseEntry(at, at.resolve(name), true);
        }
      }
    }
  }

  static void refuseAmong(Path folder, List<Path> entries) throws IOException {
    for (Path entry : entries) {
      refuseEntry(folder, entry, true);
    }
  }

  private static void refuseEntry(Path folder, Path entry, boolean logsCount) throws IOException {
    String name = FileNames.of(entry);
    Table table =
        logsCount && LOG_NAMES.contains(name) ? byLog(entry, name) : byDataName(entry, name);
    if (table != null) {
      throw new IllegalArgumentException(
          folder
              + " belongs to "
              + table.description
              + " (it has "
              + name
              + "), so its files may hold deleted or uncommitted rows. "
              + table.wayOut);
    }
  }

  private static @Nullable Table byLog(Path entry, String name) throws IOException {
    if (!Files.isDirectory(entry)) {
      return null;
    }
    return switch (name) {
      case "_delta_log" -> Table.DELTA;
      case ".hoodie" -> Table.HUDI;
      case "_spark_metadata" -> Table.STREAM;
      case "metadata" -> holds(entry, ICEBERG_METADATA) ? Table.ICEBERG : null;
      default -> holds(entry, PAIMON_SCHEMA) ? Table.PAIMON : null;
    };
  }

  private static @Nullable Table byDataName(Path entry, String name) {
    if (name.endsWith(".ducklake.files")
        || (name.startsWith("ducklake-") && DUCKLAKE_FILE.matcher(name).matches())) {
      return Table.DUCKLAKE;
    }
    boolean candidate = name.startsWith("base_") || name.startsWith("del");
    return candidate && HIVE_WRITE.matcher(name).matches() && Files.isDirectory(entry)
        ? Table.HIVE
        : null;
  }

  private static boolean holds(Path folder, Pattern name) throws IOException {
    return Files.isReadable(folder)
        && FolderWalk.entries(folder).stream()
            .anyMatch(entry -> name.matcher(FileNames.of(entry)).matches());
  }
}
