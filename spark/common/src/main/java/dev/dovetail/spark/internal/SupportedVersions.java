package dev.dovetail.spark.internal;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.IcebergBuild;
import org.apache.spark.package$;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stops a catalog at its start, rather than a rewrite half way with a linkage error. */
public final class SupportedVersions {
  private static final Logger LOG = LoggerFactory.getLogger(SupportedVersions.class);
  private static final Pattern ICEBERG_ONE = Pattern.compile("1\\.(\\d{1,4})\\b.*");
  private static final int ICEBERG_MINOR = 12;

  private SupportedVersions() {}

  public static void require() {
    String spark = package$.MODULE$.SPARK_VERSION();
    if (!spark.startsWith(SparkLine.NAME + ".")) {
      throw new IllegalStateException(
          "This Dovetail jar is for Spark %s, but this is Spark %s. There are jars for 3.5 and 4.1."
              .formatted(SparkLine.NAME, spark));
    }
    String iceberg = IcebergBuild.version();
    Matcher version = ICEBERG_ONE.matcher(iceberg);
    int minor = version.matches() ? Integer.parseInt(version.group(1)) : Integer.MAX_VALUE;
    if (minor < ICEBERG_MINOR) {
      throw new IllegalStateException(
          "Dovetail needs Iceberg 1.%d, but the class path has Iceberg %s. Upgrade iceberg-spark-runtime, or go back to Iceberg's own catalog class."
              .formatted(ICEBERG_MINOR, iceberg));
    }
    if (minor > ICEBERG_MINOR) {
      LOG.warn(
          "Dovetail is tested with Iceberg 1.{}, but this is Iceberg {}", ICEBERG_MINOR, iceberg);
    }
  }
}
