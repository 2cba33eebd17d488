package dev.dovetail.bench.peer;

import java.nio.file.Path;
import java.util.Objects;
import org.apache.iceberg.IcebergBuild;
import org.apache.spark.sql.SparkSession;

/** Apart from {@link SparkPeer}, which must also load where Spark is not on the class path. */
final class SparkRewrite implements Rewrite {
  private final SparkSession spark;
  private final String call;

  /** All jobs of a run have their table in the same place, so the first one's session serves. */
  SparkRewrite(Job job) {
    Path namespace = Objects.requireNonNull(job.table().getParent());
    String warehouse = Objects.requireNonNull(namespace.getParent()).toString();
    spark =
        SparkSession.builder()
            .master("local[" + job.threads() + "]")
            .config("spark.ui.enabled", "false")
            .config("spark.log.level", "WARN")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config(
                "spark.sql.extensions",
                "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions")
            .config("spark.sql.catalog.bench", "org.apache.iceberg.spark.SparkCatalog")
            .config("spark.sql.catalog.bench.type", "hadoop")
            .config("spark.sql.catalog.bench.cache-enabled", "false")
            .config("spark.sql.catalog.bench.warehouse", warehouse)
            .getOrCreate();
    call = statement(job, "bench." + namespace.getFileName() + "." + job.table().getFileName());
  }

  private static String statement(Job job, String table) {
    String column = job.options().get(Job.EXPIRED_COLUMN);
    if (column != null) {
      return "UPDATE %s SET %s = NULL WHERE %s"
          .formatted(table, column, job.options().get(Job.EXPIRED_ROWS));
    }
    String order = job.options().get(Job.SORT_ORDER);
    return "CALL bench.system.rewrite_data_files(table => '%s', %soptions => map('rewrite-all', 'true'))"
        .formatted(
            table, order == null ? "" : "strategy => 'sort', sort_order => '" + order + "', ");
  }

  @Override
  public Notes run() {
    spark.sql(call).collectAsList();
    return Notes.of("Spark " + spark.version() + " with Iceberg " + IcebergBuild.version());
  }
}
