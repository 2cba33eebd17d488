package dev.dovetail.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.WriterAppender;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a call does beyond stock's: its tasks, its fallback, its UI and its ends. */
class ProcedureIT {
  /** A quarter of the table {@code flat}, and of each partition of {@code halves} a half. */
  private static final String SMALL_FILES = "'target-file-size-bytes', '100000'";

  private static Spark spark;
  private static List<Row> content;

  @BeforeAll
  static void start(@TempDir Path folder) {
    spark = new Spark(folder, new SparkConf().setMaster("local[2]"));
    String rows =
        " SELECT id, id * 7919 % 20011 AS k, md5(string(id)) AS text, int(id / 10000) AS half FROM range(0, 20000, 1, 16)";
    spark.sql("CREATE TABLE stock.db.flat USING iceberg AS" + rows);
    spark.sql(
        "CREATE TABLE stock.db.halves USING iceberg PARTITIONED BY (half) TBLPROPERTIES ('write.distribution-mode' = 'none') AS"
            + rows);
    content = content("flat");
  }

  @AfterAll
  static void stop() {
    spark.close();
  }

  @Test
  void onePartitionBecomesOneTaskForEachNewFileAndTheUiShowsTheWork() throws Exception {
    String table = spark.copyOf("flat");
    try (SparkEvents events = new SparkEvents(spark)) {
      Row counts = spark.rewrite("ours", table, "options => map(" + SMALL_FILES + ")");
      events.drain();
      assertThat(counts.getInt(0)).isEqualTo(16);
      assertThat(counts.getInt(1)).isGreaterThan(2);
      assertThat(events.tasksOfStages).containsExactly(counts.getInt(1));
      assertThat(events.descriptions)
          .containsExactly("Dovetail: rewriting 16 files of ours.db." + table + " (group 1 of 1)");
      assertThat(
              Stream.of("rowgroup", "page", "row")
                  .mapToLong(
                      tier ->
                          events.accumulators.getOrDefault("Dovetail bytes, " + tier + " tier", 0L))
                  .sum())
          .as("the inputs' bytes without their footers")
          .isBetween(counts.getLong(2) * 9 / 10, counts.getLong(2));
      assertThat(events.accumulators)
          .containsEntry("internal.metrics.output.recordsWritten", 20000L);
    }
    assertThat(spark.session.sparkContext().getLocalProperty("spark.job.description")).isNull();
    assertThat(content(table)).isEqualTo(content);
  }

  @Test
  void theSessionCatalogRewritesTooInTheSessionsCodec() throws IOException {
    String table = spark.copyOf("flat");
    spark.session.conf().set("spark.sql.iceberg.compression-codec", "snappy");
    try {
      spark.sql("CALL spark_catalog.system.REWRITE_DATA_FILES('db." + table + "')");
    } finally {
      spark.session.conf().unset("spark.sql.iceberg.compression-codec");
    }
    assertThat(spark.files(table, "main"))
        .map(DataFile::location)
        .singleElement()
        .matches(Spark::isWrittenByDovetail)
        .extracting(file -> Spark.footer(file).getBlocks().get(0).getColumns().get(0).getCodec())
        .isEqualTo(CompressionCodecName.SNAPPY);
    assertThat(content(table)).isEqualTo(content);
  }

  @Test
  void otherProceduresStayStock() throws IOException {
    String table = spark.copyOf("flat");
    assertThat(spark.sql("CALL ours.system.ancestors_of('db." + table + "')")).hasSize(1);
    assertThatThrownBy(() -> spark.sql("CALL ours.system.rewrite_data_files('stock.db.flat')"))
        .hasMessageContaining("in the catalog 'stock'");
  }

  @Test
  void aTableNameThatEndsInABranchRewritesThatBranch() throws IOException {
    String table = spark.copyOf("flat");
    spark.table(table).manageSnapshots().createBranch("audit").commit();
    spark.rewrite("ours", table + ".branch_audit", "");
    assertThat(spark.files(table, "audit")).hasSize(1);
    assertThat(spark.files(table, "main")).hasSize(16);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "sort_order => 'k desc', ", "sort_order => 'hilbert(k, id)', "})
  void aFileThatDovetailCannotTakeGoesToStockAndIsLogged(String order) throws IOException {
    String table = spark.copyOf("flat");
    Table direct = spark.table(table);
    DataFile plain = spark.files(table, "main").get(0);
    // Stock reads on without the key, since the table has no key manager.
    DataFile keyed =
        DataFiles.builder(direct.spec())
            .copy(plain)
            .withEncryptionKeyMetadata(ByteBuffer.wrap(new byte[] {1}))
            .build();
    direct.newDelete().deleteFile(plain).commit();
    direct.newAppend().appendFile(keyed).commit();

    StringWriter log = new StringWriter();
    Logger logger = (Logger) LogManager.getLogger("dev.dovetail.spark");
    WriterAppender appender = WriterAppender.newBuilder().setName("test").setTarget(log).build();
    appender.start();
    logger.addAppender(appender);
    Row counts;
    try {
      counts =
          spark.rewrite("ours", table, order + "options => map('remove-dangling-deletes', 'true')");
    } finally {
      logger.removeAppender(appender);
    }

    assertThat(log.toString())
        .containsOnlyOnce("goes to")
        .contains(plain.location() + " goes to Iceberg's own rewrite: it is encrypted");
    assertThat(List.of(counts.getInt(0), counts.getInt(1))).containsExactly(16, 2);
    assertThat(spark.files(table, "main"))
        .map(file -> Spark.isWrittenByDovetail(file.location()) + " " + file.recordCount())
        .containsExactlyInAnyOrder("true 18750", "false 1250");
    assertThat(content(table)).isEqualTo(content);
  }

  @Test
  void aTableThatIsToBeWrittenAsOrcGoesToStock() throws IOException {
    String table = spark.copyOf("flat");
    spark.table(table).updateProperties().set("write.format.default", "orc").commit();
    assertThat(spark.rewrite("ours", table, "").getInt(0)).isEqualTo(16);
    assertThat(spark.files(table, "main")).map(DataFile::format).containsExactly(FileFormat.ORC);
  }

  @ParameterizedTest
  @ValueSource(strings = {"orc", "avro"})
  void otherFormatsAreConvertedThoughTheirLibrariesAreRelocated(String format) throws IOException {
    spark.sql(
        "CREATE TABLE stock.db.%s USING iceberg TBLPROPERTIES ('write.format.default' = '%s') AS SELECT id FROM range(0, 100, 1, 5)"
            .formatted(format, format));
    spark.table(format).updateProperties().remove("write.format.default").commit();

    assertThat(spark.rewrite("ours", format, "").getInt(0)).isEqualTo(5);
    assertThat(spark.files(format, "main"))
        .map(file -> Spark.isWrittenByDovetail(file.location()) + " " + file.recordCount())
        .containsExactly("true 100");
  }

  @Test
  void aTableWithoutSnapshotsGivesZeros() {
    spark.sql("CREATE TABLE stock.db.empty (id int) USING iceberg");
    assertThat(spark.rewrite("ours", "empty", "sort_order => 'id'")).hasToString("[0,0,0,0,0]");
  }

  @Test
  void filesOfOlderSpecsAreShuffledIntoOneFileForEachPartition() throws Exception {
    String table = spark.copyOf("flat");
    spark.table(table).updateSpec().addField(Expressions.bucket("id", 6)).commit();
    try (SparkEvents events = new SparkEvents(spark)) {
      spark.rewrite("ours", table, "options => map(" + SMALL_FILES + ")");
      assertThat(events.drain().tasksOfStages).hasSize(2).allMatch(tasks -> tasks > 2);
    }
    assertThat(spark.files(table, "main"))
        .map(file -> file.partition().get(0, Integer.class))
        .containsExactlyInAnyOrder(0, 1, 2, 3, 4, 5);
    assertThat(
            spark.sql(
                "SELECT id FROM stock.db."
                    + table
                    + " WHERE _partition.id_bucket_6 != stock.system.bucket(6, id)"))
        .isEmpty();
    assertThat(content(table)).isEqualTo(content);
  }

  @Test
  void aHilbertCurveThroughTheShuffleLetsEitherKeySkipFiles() throws Exception {
    String table = spark.copyOf("flat");
    try (SparkEvents events = new SparkEvents(spark)) {
      spark.rewrite(
          "ours",
          table,
          "sort_order => 'hilbert(k, id)', options => map('target-file-size-bytes', '30000', 'rewrite-all', 'true')");
      assertThat(events.drain().accumulators.get("internal.metrics.shuffle.write.bytesWritten"))
          .isGreaterThan(300_000);
    }
    List<DataFile> files = spark.files(table, "main");
    assertThat(files)
        .hasSizeGreaterThan(10)
        .map(DataFile::location)
        .allMatch(Spark::isWrittenByDovetail);
    for (int field : List.of(1, 2)) {
      assertThat(
              files.stream()
                  .mapToLong(file -> Spark.upper(file, field) - Spark.lower(file, field))
                  .average()
                  .orElseThrow())
          .as("the range of field %d in a file, out of 20,000", field)
          .isLessThan(10_000);
    }
    assertThat(content(table)).isEqualTo(content);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCancelledCallCommitsNothingAndLeavesNoFile(boolean partialProgress) throws Exception {
    String table = spark.copyOf("halves");
    Set<Path> before = spark.filesOnDisk("halves");
    FutureTask<Row> call =
        new FutureTask<>(
            () -> {
              spark.session.sparkContext().setJobGroup(table, "", false);
              spark.session.sparkContext().setLocalProperty(Traps.HOLD, "1");
              return spark.rewrite(
                  "ours",
                  table,
                  "options => map(%s, 'max-concurrent-file-group-rewrites', '1', 'partial-progress.enabled', '%s')"
                      .formatted(SMALL_FILES, partialProgress));
            });
    try (SparkEvents events = new SparkEvents(spark)) {
      new Thread(call).start();
      assertThat(events.endedTasks.tryAcquire(2, TimeUnit.MINUTES)).isTrue();
      assertThat(spark.filesOnDisk("halves"))
          .as("the first task's file")
          .anyMatch(file -> !before.contains(file) && file.toString().endsWith(".parquet"));
      spark.session.sparkContext().cancelJobGroup(table);
      assertThatThrownBy(() -> call.get(2, TimeUnit.MINUTES)).hasMessageContaining("cancelled");
      assertThat(events.endedTasks.tryAcquire(2, TimeUnit.MINUTES)).isTrue();
      assertThat(events.drain().descriptions).as("jobs, of two groups").hasSize(1);
    }
    assertThat(spark.table(table).history()).hasSize(1);
    assertThat(spark.filesOnDisk("halves")).isEqualTo(before);
  }

  @Test
  void aDamagedFileFailsTheCallOrWithPartialProgressItsGroup() throws IOException {
    spark.sql(
        "CREATE TABLE stock.db.damaged USING iceberg PARTITIONED BY (half) TBLPROPERTIES ('write.distribution-mode' = 'none') "
            + "AS SELECT id, int(id / 50) AS half FROM range(0, 100, 1, 10)");
    DataFile damaged = spark.files("damaged", "main").get(0);
    Files.write(Path.of(damaged.location()), new byte[(int) damaged.fileSizeInBytes()]);

    assertThatThrownBy(() -> spark.rewrite("ours", "damaged", ""))
        .hasMessageContaining(damaged.location());
    assertThat(spark.table("damaged").history()).hasSize(1);

    Row counts =
        spark.rewrite("ours", "damaged", "options => map('partial-progress.enabled', 'true')");
    assertThat(List.of(counts.getInt(0), counts.getInt(1), counts.getInt(3)))
        .containsExactly(5, 1, 5);
  }

  private static List<Row> content(String table) {
    return spark.sql("SELECT count(*), sum(hash(*)) FROM stock.db." + table);
  }
}
