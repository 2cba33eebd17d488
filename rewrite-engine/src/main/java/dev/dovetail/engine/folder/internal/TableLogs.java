package dev.dovetail.engine.folder.internal;

import dev.dovetail.format.io.Location;
import dev.dovetail.format.io.StoreEntry;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Refuses the files of tables with a log, which alone says which of their rows still count. */
public final class TableLogs {
  private static final Pattern ICEBERG_METADATA =
      Pattern.compile("(v\\d+|\\d+-.+)(\\.gz)?\\.metadata\\.json(\\.gz)?");
  private static final Pattern PAIMON_SCHEMA = Pattern.compile("schema-\\d+");
  private static final Pattern DUCKLAKE_FILE =
      Pattern.compile("ducklake-[0-9a-f-]{36}(-delete)?\\.parquet");

  /** Hive pads write ids to seven digits. A date, as in {@code base_20240131}, is not one. */
  private static final Pattern HIVE_WRITE =
      Pattern.compile("(base|delta|delete_delta)_(?!(19|20)\\d{6}(_|$))\\d{7,}(_v?\\d+)*");

  private static final Map<String, Table> LOGS_BY_NAME =
      Map.of("_delta_log", Table.DELTA, ".hoodie", Table.HUDI, "_spark_metadata", Table.STREAM);

  /** The entries by which a folder shows that it is a table's top. */
  private static final List<String> LOG_NAMES =
      Stream.concat(LOGS_BY_NAME.keySet().stream().sorted(), Stream.of("metadata", "schema"))
          .toList();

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

  private final Set<Location> cleared = new HashSet<>();

  TableLogs() {}

  /** Whether a file's path, with slashes, shows a table there in another format than Iceberg. */
  public static boolean showsOtherFormat(String path) {
    List<String> names = List.of(path.split("/", -1));
    String name = names.get(names.size() - 1);
    return names.stream().anyMatch(LOGS_BY_NAME::containsKey)
        || (PAIMON_SCHEMA.matcher(name).matches() && names.contains("schema"))
        || DUCKLAKE_FILE.matcher(name).matches();
  }

  /** Checks a path and the folders above it, without listing them. */
  void refuseAround(Location path) throws IOException {
    for (Location at = path; at != null && cleared.add(at); at = at.parent()) {
      refuseEntry(Objects.requireNonNullElse(at.parent(), at), at, false);
      if (!at.equals(path) || at.isFolder()) {
        for (String name : LOG_NAMES) {
          refuseEntry(at, at.resolve(name), true);
        }
      }
    }
  }

  static void refuseAmong(Location folder, List<StoreEntry> entries) throws IOException {
    for (StoreEntry entry : entries) {
      refuseEntry(folder, entry.location(), true);
    }
  }

  private static void refuseEntry(Location folder, Location entry, boolean logsCount)
      throws IOException {
    String name = entry.fileName();
    Table table;
    try {
      table = logsCount && LOG_NAMES.contains(name) ? byLog(entry, name) : byDataName(entry, name);
    } catch (AccessDeniedException e) {
      // Users are often given one folder of a bucket, and nothing above it.
      return;
    }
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

  private static @Nullable Table byLog(Location entry, String name) throws IOException {
    if (!entry.isFolder()) {
      return null;
    }
    return switch (name) {
      case "metadata" -> holds(entry, ICEBERG_METADATA) ? Table.ICEBERG : null;
      case "schema" -> holds(entry, PAIMON_SCHEMA) ? Table.PAIMON : null;
      default -> LOGS_BY_NAME.get(name);
    };
  }

  private static @Nullable Table byDataName(Location entry, String name) throws IOException {
    if (name.endsWith(".ducklake.files")
        || (name.startsWith("ducklake-") && DUCKLAKE_FILE.matcher(name).matches())) {
      return Table.DUCKLAKE;
    }
    boolean candidate = name.startsWith("base_") || name.startsWith("del");
    return candidate && HIVE_WRITE.matcher(name).matches() && entry.isFolder() ? Table.HIVE : null;
  }

  private static boolean holds(Location folder, Pattern name) throws IOException {
    return !folder.list(name.asMatchPredicate()).isEmpty();
  }
}
