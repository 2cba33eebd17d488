package dev.dovetail.product;

import org.apache.spark.sql.SparkSession;

/** One session for all tests, since a start takes seconds. Spark stops it when the JVM ends. */
final class SharedSpark {
  /** A Hadoop catalog in a temporary folder. */
  static final String CATALOG = "lake";

  static final SparkSession SESSION = start();

  private SharedSpark() {}

  private static SparkSession start() {
    // Spark removes this folder when it stops.
    String scratch = org.apache.spark.util.Utils.createTempDir().getAbsolutePath();
    return SparkSession.builder()
        .master("local[2]")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.ui.enabled", false)
        .config("spark.sql.shuffle.partitions", 1)
        .config("spark.sql.warehouse.dir", scratch + "/session")
        .config("spark.sql.session.timeZone", "America/Los_Angeles")
        .config("spark.sql.datetime.java8API.enabled", true)
        .config(
            "spark.sql.extensions",
            "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions")
        .config("spark.sql.catalog." + CATALOG, "org.apache.iceberg.spark.SparkCatalog")
        .config("spark.sql.catalog." + CATALOG + ".type", "hadoop")
        .config("spark.sql.catalog." + CATALOG + ".warehouse", scratch + "/" + CATALOG)
        .config("spark.sql.catalog." + CATALOG + ".cache-enabled", false)
        .getOrCreate();
  }
}
