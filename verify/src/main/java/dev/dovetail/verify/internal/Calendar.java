package dev.dovetail.verify.internal;

import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.parquet.hadoop.metadata.FileMetaData;

/**
 * What a footer says about how to read its dates and timestamps. Only the parts that bear on a type
 * count for a column of that type.
 *
 * @param dates what shifts dates and 64-bit timestamps in Spark or Hive; empty if nothing does
 * @param int96 the same for INT96
 * @param bySpark without Spark's version key, the reader's settings decide
 * @param byParquetMr with some settings, readers shift INT96 by this
 */
record Calendar(String dates, String int96, boolean bySpark, boolean byParquetMr) {
  private static final String SPARK = "org.apache.spark.";

  static Calendar of(FileMetaData footer) {
    Map<String, String> keys = footer.getKeyValueMetaData();
    String hive =
        Stream.of("writer.time.zone", "writer.date.proleptic")
            .filter(keys::containsKey)
            .map(key -> " with " + key + "=" + keys.get(key))
            .collect(Collectors.joining());
    return new Calendar(
        sparkRebase(keys, "legacyDateTime", "3.0.0") + hive,
        sparkRebase(keys, "legacyINT96", "3.1.0") + hive,
        keys.get(SPARK + "version") != null,
        String.valueOf(footer.getCreatedBy()).startsWith("parquet-mr"));
  }

  /** Spark itself compares the versions as text. */
  private static String sparkRebase(
      Map<String, String> keys, String legacyKey, String firstProlepticVersion) {
    String version = keys.get(SPARK + "version");
    if (version == null
        || (version.compareTo(firstProlepticVersion) >= 0 && keys.get(SPARK + legacyKey) == null)) {
      return "";
    }
    String zone = keys.get(SPARK + "timeZone");
    return " in Spark's legacy calendar" + (zone == null ? "" : " (" + zone + ")");
  }
}
