package dev.dovetail.product;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.engine.EngineOptions;
import dev.dovetail.engine.ProgressListener;
import dev.dovetail.iceberg.inspect.TableInspection;
import dev.dovetail.iceberg.maintenance.Maintenance;
import dev.dovetail.iceberg.maintenance.Step;
import dev.dovetail.iceberg.policy.PolicyChange;
import dev.dovetail.iceberg.usage.Advice;
import dev.dovetail.iceberg.usage.Advisor;
import dev.dovetail.iceberg.usage.ColumnUsage;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Table;
import org.apache.spark.sql.RuntimeConfig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** From Spark's queries, through the log and the advice, to bytes that are gone. */
class GovernanceTest {
  private static final String KEPT = "SELECT id, ts, amount, session, user.name FROM $t";

  @TempDir Path warehouse;

  private SparkTable table(String catalog, String definition) {
    RuntimeConfig conf = SharedSpark.SESSION.conf();
    String prefix = "spark.sql.catalog." + catalog;
    conf.set(prefix, "org.apache.iceberg.spark.SparkCatalog");
    conf.set(prefix + ".type", "hadoop");
    conf.set(prefix + ".warehouse", warehouse.toString());
    conf.set(prefix + ".cache-enabled", false);
    conf.set(prefix + ".metrics-reporter-impl", "dev.dovetail.scans.ScanReporter");
    return new SparkTable(catalog, definition);
  }

  /** Reports are written in their order, so once the last query's is there, all are. */
  private static ColumnUsage usageOnceFilteredOn(String column, Table table) throws IOException {
    for (int tries = 0; tries < 600; tries++) {
      ColumnUsage usage = ColumnUsage.of(table);
      if (usage.columns().stream()
          .anyMatch(each -> each.name().equals(column) && each.filters() > 0)) {
        return usage;
      }
      LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
    }
    throw new AssertionError("no filter on " + column + " was logged");
  }

  private String bytesOnDisk() throws IOException {
    StringBuilder all = new StringBuilder();
    try (Stream<Path> files = Files.walk(warehouse)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        all.append(Files.readString(file, ISO_8859_1));
      }
    }
    return all.toString();
  }

  @Test
  void anUnreadColumnIsFoundExpiredAndGoneFromTheDisk() throws IOException {
    SparkTable events =
        table(
            "logged",
            """
            (id BIGINT, ts TIMESTAMP, amount DECIMAL(9, 2), session STRING, payload STRING,
             user STRUCT<name: STRING, agent: STRING>)
            TBLPROPERTIES ('write.parquet.compression-codec' = 'uncompressed',
              'write.avro.compression-codec' = 'uncompressed', 'write.delete.mode' = 'merge-on-read',
              'write.metadata.metrics.column.payload' = 'counts',
              'write.metadata.metrics.column.user.agent' = 'counts')""");
    // Row n is n and a half days old, so those from 90 on are past the advised 90 days.
    events.sql(
        """
        INSERT INTO $t SELECT id, now() - make_dt_interval(id, 12), id / 4, md5(string(id)),
          concat(if(id < 90, 'recent-', 'secret-'), sha2(string(id), 512)),
          named_struct('name', concat('n', id), 'agent', concat(if(id < 90, 'new-', 'secret-'), md5(string(-id))))
        FROM range(0, 1200, 1, 6)""",
        "DELETE FROM $t WHERE id % 100 = 7");
    List<String> kept = events.rows(KEPT);
    List<String> count = events.rows("SELECT count(*) FROM $t");
    events.rows("SELECT sum(amount) FROM $t WHERE ts > now() - INTERVAL 30 DAYS");
    events.sql(
        "CALL logged.system.rewrite_data_files(table => '$t', options => map('min-input-files', '99'))");
    TableInspection.of(events.load());
    events.rows("SELECT id FROM $t WHERE session = md5('5')");

    ColumnUsage usage = usageOnceFilteredOn("session", events.load());
    assertThat(usage.columns())
        .filteredOn(column -> column.reads() == 0)
        .extracting(ColumnUsage.Column::name)
        .containsExactly("payload", "user.agent");
    assertThat(usage.log().engines().keySet()).singleElement().asString().startsWith("spark 4.1");

    Advisor advisor = Advisor.of(events.load());
    assertThat(advisor.apply(EngineOptions.defaults(), ProgressListener.NONE).before().files())
        .isEqualTo(6);
    for (Advice advice : advisor.advice()) {
      if (advice.kind() == Advice.Kind.EXPIRE_COLUMN) {
        assertThat(advice.command()).startsWith("policy", "set");
        Map<String, String> policies =
            advice.command().stream()
                .skip(2)
                .map(word -> word.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
        PolicyChange.set(events.load(), policies).commit();
      }
    }
    assertThat(maintain(events)).isEqualTo(Step.Status.DONE);

    assertThat(events.rows(KEPT)).isEqualTo(kept);
    assertThat(events.rows("SELECT count(*) FROM $t")).isEqualTo(count);
    assertThat(
            events.rows(
                """
                SELECT count_if(id >= 90 AND (payload IS NOT NULL OR user.agent IS NOT NULL)) AS old,
                  count_if(payload = concat('recent-', sha2(string(id), 512))
                    AND user.agent = concat('new-', md5(string(-id)))) AS recent
                FROM $t"""))
        .containsExactly("{\"old\":0,\"recent\":89}");
    assertThat(events.rows("SELECT id FROM $t WHERE session = md5('500')"))
        .containsExactly("{\"id\":500}");
    assertThat(events.load().properties()).containsEntry("dovetail.sort-order", "#2");
    assertThat(bytesOnDisk().contains("secret-")).isTrue();

    events.sql(
        "ALTER TABLE $t SET TBLPROPERTIES ('dovetail.expire-snapshots' = 'true', 'history.expire.max-snapshot-age-ms' = '1')");
    assertThat(maintain(events)).isEqualTo(Step.Status.DONE);

    assertThat(bytesOnDisk().contains("secret-")).isFalse();
    assertThat(bytesOnDisk().contains("recent-")).isTrue();
    assertThat(events.rows(KEPT)).isEqualTo(kept);
    ((BaseTable) events.load()).reporter().close();
  }

  private static Step.Status maintain(SparkTable table) throws IOException {
    return Maintenance.builder().table(table.load()).build().run().get(0).status();
  }

  @Test
  void theReporterNeedsOnlyIcebergAndWritesItsLogAtExit() throws Exception {
    SparkTable table =
        table("elsewhere", "(id INT, name STRING)").sql("INSERT INTO $t VALUES (1, 'a')");
    String classPath =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(
                Pattern.compile(
                        "iceberg-spark-runtime|hadoop-client|slf4j-api|scan-reporter|test-classes")
                    .asPredicate())
            .collect(Collectors.joining(File.pathSeparator));
    String name = table.load().name().substring("elsewhere.".length());

    Process engine =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                classPath,
                OneQuery.class.getName(),
                warehouse.toString(),
                name)
            .redirectErrorStream(true)
            .start();
    String output = new String(engine.getInputStream().readAllBytes(), ISO_8859_1);

    assertThat(engine.waitFor()).as(output).isZero();
    assertThat(ColumnUsage.of(table.load()).columns())
        .extracting(ColumnUsage.Column::reads)
        .containsExactly(0L, 1L);
  }
}
