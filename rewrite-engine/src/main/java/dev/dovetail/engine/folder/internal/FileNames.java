package dev.dovetail.engine.folder.internal;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the names in a data folder mean, by the conventions of Hive and Spark. */
public final class FileNames {
  private static final List<String> PARQUET_EXTENSIONS = List.of(".parquet", ".parq", ".pq");
  private static final Pattern SPARK_BUCKET = Pattern.compile("_(\\d{5,})\\.c\\d{3,}(?:\\.|$)");

  /** Hadoop's shell adds this while it copies a file, and Spark passes such files over. */
  private static final String UPLOAD_SUFFIX = "._COPYING_";

  /** Starts the names of Dovetail's own hidden files and folders. */
  public static final String OWN_PREFIX = ".dovetail-";

  /** Lists the row groups of the files under its folder, for Dask and old versions of Spark. */
  public static final String SUMMARY = "_metadata";

  private FileNames() {}

  /** Hadoop keeps one beside each file that it writes to a local disk. */
  static boolean isChecksum(String name) {
    return name.startsWith(".") && name.endsWith(".crc");
  }

  public static String checksumOf(String name) {
    return "." + name + ".crc";
  }

  static boolean describesData(String hiddenName) {
    return hiddenName.startsWith(OWN_PREFIX) || hiddenName.equals(SUMMARY);
  }

  public static boolean isPartition(String name) {
    return name.indexOf('=') > 0;
  }

  static boolean isHidden(String name, boolean folder) {
    return name.startsWith(".")
        || name.endsWith(UPLOAD_SUFFIX)
        || (name.startsWith("_") && !(folder && isPartition(name)));
  }

  /**
   * Whether the name alone says that a file holds data, so that other content is damage. Engines
   * number the files that they write without an extension, which sets them apart from a README.
   */
  public static boolean promisesData(String name) {
    int dot = name.lastIndexOf('.');
    return dot < 0
        ? name.chars().anyMatch(Character::isDigit)
        : PARQUET_EXTENSIONS.contains(name.substring(dot).toLowerCase(Locale.ROOT));
  }

  /** The end of a name by which Spark knows a file's bucket; empty if it has none. */
  public static String bucketSuffix(String name) {
    if (!name.contains(".c")) {
      return "";
    }
    Matcher bucket = SPARK_BUCKET.matcher(name);
    return bucket.find() ? "_" + bucket.group(1) + ".c000" : "";
  }
}
