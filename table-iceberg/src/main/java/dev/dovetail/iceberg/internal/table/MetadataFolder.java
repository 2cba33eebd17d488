package dev.dovetail.iceberg.internal.table;

import dev.dovetail.iceberg.HadoopSettings;
import dev.dovetail.iceberg.internal.store.TableFiles;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.SupportsPrefixOperations;

/** The names in a table's {@code metadata} folder, which show who commits to the table. */
public record MetadataFolder(String table, List<String> names) {
  private static final String ENDING = "(\\.gz)?\\.metadata\\.json(\\.gz)?";
  private static final Pattern BY_PATH = Pattern.compile("v(\\d{1,18})" + ENDING);
  private static final Pattern BY_CATALOG = Pattern.compile("\\d+-[0-9a-fA-F-]{36}" + ENDING);

  public static MetadataFolder onFileSystem(String table) {
    return onFileSystem(table, HadoopSettings.configuration());
  }

  public static MetadataFolder onFileSystem(String table, Configuration configuration) {
    Path folder = new Path(table, "metadata");
    try {
      FileSystem store = folder.getFileSystem(configuration);
      // Hadoop would fetch the status of each of thousands of files.
      Optional<java.nio.file.Path> local = TableFiles.localPath(store, folder);
      Stream<String> names =
          local.isPresent()
              ? Stream.ofNullable(local.get().toFile().list()).flatMap(Stream::of)
              : Stream.of(store.listStatus(folder)).map(FileStatus::getPath).map(Path::getName);
      return new MetadataFolder(table, names.toList());
    } catch (FileNotFoundException e) {
      return new MetadataFolder(table, List.of());
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  public static MetadataFolder on(SupportsPrefixOperations io, String table) {
    List<String> names = new ArrayList<>();
    for (FileInfo file : io.listPrefix(table + "/metadata/")) {
      names.add(file.location().substring(file.location().lastIndexOf('/') + 1));
    }
    return new MetadataFolder(table, names);
  }

  /**
   * Only the catalog knows which of its files is current: the highest number may be that of a
   * failed commit. And it would never see a commit that was made by path.
   */
  public void requireNoCatalog() {
    Optional<String> newest =
        names.stream().filter(BY_CATALOG.asMatchPredicate()).max(Comparator.naturalOrder());
    if (newest.isPresent()) {
      throw new IllegalArgumentException(
          "a catalog manages this table (it has metadata/"
              + newest.get()
              + "), and only the catalog knows its current state; give --table its name, with --catalog or --catalog-property");
    }
  }

  /** The location of the last version that was committed by path. */
  public String newestVersion() {
    return names.stream()
        .map(BY_PATH::matcher)
        .filter(Matcher::matches)
        .max(Comparator.comparingLong(name -> Long.parseLong(name.group(1))))
        .map(name -> table + "/metadata/" + name.group())
        .orElseThrow(() -> new NoSuchTableException("Table does not exist at location: %s", table));
  }
}
