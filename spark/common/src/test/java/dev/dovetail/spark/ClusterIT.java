package dev.dovetail.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.spark.SparkCatalog;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two executor JVMs, which get Iceberg and Dovetail as {@code --jars} would send them. */
class ClusterIT {
  private static final String CONTENT = "SELECT count(*), sum(hash(id, k, text)) FROM stock.db.t";

  @Test
  void anExecutorThatDiesInTheMiddleOfASortCostsNoRowAndDoublesNone(@TempDir Path folder)
      throws IOException {
    List<Row> content;
    try (Spark local = new Spark(folder, new SparkConf().setMaster("local[2]"))) {
      local.sql(
          "CREATE TABLE stock.db.t USING iceberg AS SELECT id, id * 7919 % 40009 AS k, md5(string(id)) AS text FROM range(0, 40000, 1, 24)");
      content = local.sql(CONTENT);
    }

    Path death = folder.resolve("death");
    try (Spark cluster = new Spark(folder, twoExecutors())) {
      Row packed =
          cluster.rewrite("ours", "t", "options => map('target-file-size-bytes', '200000')");
      assertThat(packed.getInt(0)).isEqualTo(24);
      assertThat(packed.getInt(1)).isBetween(3, 6);

      cluster.session.sparkContext().setLocalProperty(Traps.DIE, death.toString());
      Row sorted =
          cluster.rewrite(
              "ours",
              "t",
              "sort_order => 'k', options => map('target-file-size-bytes', '100000', 'rewrite-all', 'true')");
      assertThat(death).exists();
      assertThat(cluster.table("t").history()).hasSize(3);

      List<DataFile> files = new ArrayList<>(cluster.files("t", "main"));
      assertThat(files).hasSize(sorted.getInt(1)).hasSizeGreaterThan(5);
      assertThat(files).map(DataFile::location).allMatch(Spark::isWrittenByDovetail);
      files.sort(Comparator.comparing(file -> Spark.lower(file, 2)));
      for (int i = 1; i < files.size(); i++) {
        assertThat(Spark.lower(files.get(i), 2)).isGreaterThan(Spark.upper(files.get(i - 1), 2));
      }
    }

    try (Spark local = new Spark(folder, new SparkConf().setMaster("local[2]"))) {
      assertThat(local.sql(CONTENT)).isEqualTo(content);
    }
  }

  /** Spark's workers start executors from the jars in {@code SPARK_HOME}. */
  private static SparkConf twoExecutors() throws IOException {
    List<Path> added = List.of(Spark.jarOf(SparkCatalog.class), Spark.jarOf(DovetailCatalog.class));
    Path home = Path.of(System.getenv("SPARK_HOME"));
    org.apache.commons.io.FileUtils.deleteDirectory(home.toFile());
    Path jars = Files.createDirectories(home.resolve("jars"));
    for (Path jar : Spark.classPath()) {
      if (Files.isRegularFile(jar)
          && !added.contains(jar)
          && !Files.exists(jars.resolve(jar.getFileName()))) {
        Files.createSymbolicLink(jars.resolve(jar.getFileName()), jar);
      }
    }
    return new SparkConf()
        .setMaster("local-cluster[2, 1, 1024]")
        .set("spark.jars", added.get(0) + "," + added.get(1))
        .set("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
        .set("spark.scheduler.minRegisteredResourcesRatio", "1")
        .set("spark.cores.max", "2")
        .set("spark.shuffle.io.maxRetries", "0")
        .set("spark.executor.extraClassPath", Spark.jarOf(Traps.class).toString())
        .set("spark.executor.extraJavaOptions", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
  }
}
