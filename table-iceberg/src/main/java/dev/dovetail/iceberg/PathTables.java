package dev.dovetail.iceberg;

import dev.dovetail.iceberg.internal.table.MetadataFolder;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.hadoop.HadoopConfigurable;
import org.apache.iceberg.hadoop.HadoopTableOperations;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.io.SupportsPrefixOperations;

/**
 * Opens and creates path-based (Hadoop) tables, with the settings of {@link HadoopSettings}. Where
 * a commit by path would be unsafe, the refusal is an {@link IllegalArgumentException}.
 */
public final class PathTables {
  private static final Pattern SCHEME = Pattern.compile("([a-zA-Z][a-zA-Z0-9+.-]+):/");
  private static final Pattern METADATA_FILE = Pattern.compile(".*\\.metadata\\.json(\\.gz)?");

  /** The stores on which a rename is atomic, and fails if its target exists. */
  private static final Set<String> ATOMIC_RENAME =
      Set.of("file", "hdfs", "webhdfs", "swebhdfs", "viewfs", "ofs", "o3fs", "maprfs");

  private PathTables() {}

  /**
   * Opens a table to change it. Throws {@link NoSuchTableException} if the folder holds no table.
   */
  public static Table load(String location) {
    String folder = absolute(location);
    if (!METADATA_FILE.matcher(folder).matches()) {
      requireAtomicRename(folder);
      MetadataFolder.onFileSystem(folder).requireNoCatalog();
    }
    return new HadoopTables(HadoopSettings.configuration()).load(folder);
  }

  /**
   * Opens a table's folder, or one of its metadata files, on any store. The result takes no commit.
   */
  public static Table read(String location, SupportsPrefixOperations io) {
    String path = absolute(location);
    String metadata = path;
    if (!METADATA_FILE.matcher(path).matches()) {
      MetadataFolder folder =
          hasAtomicRename(path) ? MetadataFolder.onFileSystem(path) : MetadataFolder.on(io, path);
      folder.requireNoCatalog();
      metadata = folder.newestVersion();
    }
    StaticTableOperations operations = new StaticTableOperations(metadata, io);
    operations.current();
    return new BaseTable(operations, path);
  }

  public static Catalog.TableBuilder builder(String location, Schema schema) {
    String folder = absolute(location);
    requireAtomicRename(folder);
    MetadataFolder.onFileSystem(folder).requireNoCatalog();
    return new HadoopTables(HadoopSettings.configuration()).buildTable(folder, schema);
  }

  /** Refuses a table, however it was opened, whose commits go by path where that is unsafe. */
  public static void requireSafeCommits(Table table) {
    if (!(table instanceof HasTableOperations stored
        && stored.operations() instanceof HadoopTableOperations operations)) {
      return;
    }
    Configuration configuration =
        operations.io() instanceof HadoopConfigurable io
            ? io.getConf()
            : HadoopSettings.configuration();
    String metadata = operations.current().metadataFileLocation();
    String folder = metadata.substring(0, metadata.lastIndexOf("/metadata/"));
    String scheme = scheme(folder, configuration);
    if (ATOMIC_RENAME.contains(scheme)) {
      MetadataFolder.onFileSystem(folder, configuration).requireNoCatalog();
    } else if (!operations.io().properties().containsKey(CatalogProperties.LOCK_IMPL)) {
      // Only a catalog's lock manager makes up for the rename.
      requireAtomicRename(scheme, folder);
    }
  }

  public static boolean hasAtomicRename(String location) {
    return ATOMIC_RENAME.contains(scheme(location, HadoopSettings.configuration()));
  }

  private static void requireAtomicRename(String location) {
    requireAtomicRename(scheme(location, HadoopSettings.configuration()), location);
  }

  private static void requireAtomicRename(String scheme, String location) {
    if (!ATOMIC_RENAME.contains(scheme)) {
      throw new IllegalArgumentException(
          "a path-based commit needs an atomic rename, which "
              + scheme
              + " does not promise, so it could overwrite another writer's; register "
              + location
              + " in a catalog (REST, JDBC or Glue) and give its name");
    }
  }

  private static String scheme(String location, Configuration configuration) {
    Matcher scheme = SCHEME.matcher(location);
    return (scheme.lookingAt()
            ? scheme.group(1)
            : FileSystem.getDefaultUri(configuration).getScheme())
        .toLowerCase(Locale.ROOT);
  }

  /**
   * Iceberg stores paths as it gets them, and a relative one would only work from this folder. A
   * relative path is local. An absolute one is on {@code fs.defaultFS}, as in Hadoop's own tools.
   */
  public static String absolute(String location) {
    if (SCHEME.matcher(location).lookingAt()) {
      return location.replaceFirst("(?<=[^/:])/+$", "");
    }
    Path path = Path.of(location);
    return path.isAbsolute() && !isDefaultLocal()
        ? new org.apache.hadoop.fs.Path(location)
            .makeQualified(
                FileSystem.getDefaultUri(HadoopSettings.configuration()),
                new org.apache.hadoop.fs.Path("/"))
            .toString()
        : local(path);
  }

  /** A location that stays on the local disk, whatever Hadoop's default file system is. */
  public static String local(Path path) {
    return (isDefaultLocal() ? "" : "file:") + path.toAbsolutePath().normalize();
  }

  private static boolean isDefaultLocal() {
    return scheme("/", HadoopSettings.configuration()).equals("file");
  }
}
