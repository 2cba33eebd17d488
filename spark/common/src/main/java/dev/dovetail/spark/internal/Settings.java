package dev.dovetail.spark.internal;

import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.sql.SparkSession;

/** Dovetail's keys in a session's configuration. */
record Settings(SparkSession spark) {
  static final String SHUFFLE_GROUPS_OVER = "spark.dovetail.shuffleGroupsOver";
  static final String PLAIN_TEMPORARY_FILES = "spark.dovetail.plainTemporaryFiles";
  static final String IO_ENCRYPTION = "spark.io.encryption.enabled";

  /** Bytes. Below it, one task is done before a shuffle would have paid for its second pass. */
  long shuffleGroupsOver() {
    String size = spark.conf().get(SHUFFLE_GROUPS_OVER, "1g");
    try {
      return JavaUtils.byteStringAsBytes(size);
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(
          SHUFFLE_GROUPS_OVER + " must be a size such as 512m or 2g, not '" + size + "'", e);
    }
  }

  /** Dovetail does not encrypt what it puts on an executor's disk. */
  boolean forbidTemporaryFiles() {
    return spark.sparkContext().getConf().getBoolean(IO_ENCRYPTION, false)
        && !Boolean.parseBoolean(spark.conf().get(PLAIN_TEMPORARY_FILES, "false"));
  }
}
