package dev.dovetail.iceberg;

import java.nio.file.Path;
import java.util.regex.Pattern;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.hadoop.HadoopTables;

/** Opens and creates path-based (Hadoop) tables, with the settings of {@link HadoopSettings}. */
public final class PathTables {
  private static final Pattern SCHEME = Pattern.compile("[a-zA-Z][a-zA-Z0-9+.-]+:/");

  private PathTables() {}

  /** Throws {@link NoSuchTableException} if the folder holds no path-based table. */
  public static Table load(String location) {
    return new HadoopTables(HadoopSettings.configuration()).load(absolute(location));
  }

  public static Catalog.TableBuilder builder(String location, Schema schema) {
    return new HadoopTables(HadoopSettings.configuration()).buildTable(absolute(location), schema);
  }

  /** Iceberg stores paths as it gets them, and a relative one would only work from this folder. */
  public static String absolute(String location) {
    return SCHEME.matcher(location).lookingAt()
        ? location
        : Path.of(location).toAbsolutePath().normalize().toString();
  }
}
