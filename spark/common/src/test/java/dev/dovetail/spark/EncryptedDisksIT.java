package dev.dovetail.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.spark.SparkConf;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EncryptedDisksIT {
  @Test
  void stockRewritesUntilPlainTemporaryFilesAreAllowed(@TempDir Path folder) throws IOException {
    SparkConf conf =
        new SparkConf().setMaster("local[2]").set("spark.io.encryption.enabled", "true");
    try (Spark spark = new Spark(folder, conf)) {
      spark.sql("CREATE TABLE stock.db.t USING iceberg AS SELECT id FROM range(0, 10, 1, 5)");
      String allowed = spark.copyOf("t");

      spark.rewrite("ours", "t", "");
      assertThat(spark.files("t", "main"))
          .map(file -> Spark.isWrittenByDovetail(file.location()))
          .containsExactly(false);

      spark.sql("SET spark.dovetail.plainTemporaryFiles = true");
      spark.rewrite("ours", allowed, "");
      assertThat(spark.files(allowed, "main"))
          .map(file -> Spark.isWrittenByDovetail(file.location()))
          .containsExactly(true);
    }
  }
}
