package dev.dovetail.iceberg;

import static dev.dovetail.iceberg.DeleteFiles.row;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;

import dev.dovetail.engine.EngineOptions;
import dev.dovetail.engine.ProgressListener;
import dev.dovetail.iceberg.inspect.TableInspection;
import dev.dovetail.iceberg.inspect.TableProbe;
import dev.dovetail.iceberg.lifecycle.ColumnExpiry;
import dev.dovetail.iceberg.maintenance.Maintenance;
import dev.dovetail.iceberg.policy.Policies;
import dev.dovetail.iceberg.policy.PolicyChange;
import dev.dovetail.iceberg.usage.Advice;
import dev.dovetail.iceberg.usage.Advisor;
import dev.dovetail.iceberg.usage.ColumnUsage;
import dev.dovetail.scans.ScanLog;
import dev.dovetail.scans.ScanReporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.FutureTask;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.actions.BinPackRewriteFilePlanner;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The reporter, as a catalog loads it, and what is made of its log. */
class UsageTest {
  private static final TableIdentifier NAME = TableIdentifier.of("db", "t");
  private static final Types.StructType USER =
      Types.StructType.of(
          optional(7, "name", Types.StringType.get()), optional(8, "bio", Types.StringType.get()));
  private static final Schema SCHEMA =
      new Schema(
          required(1, "id", Types.LongType.get()),
          optional(2, "day", Types.DateType.get()),
          optional(3, "kind", Types.StringType.get()),
          optional(4, "session", Types.StringType.get()),
          optional(5, "payload", Types.StringType.get()),
          optional(6, "user", USER));

  @TempDir Path warehouse;
  private JdbcCatalog catalog;
  private Table table;

  /** What an engine does before it exits. */
  private interface Session {
    void run(Table table) throws IOException;
  }

  @BeforeEach
  void createTable() throws IOException {
    catalog = Upkeep.catalog(warehouse, "main", Map.of());
    table =
        catalog
            .buildTable(NAME, SCHEMA)
            .withProperty(TableProperties.PARQUET_COMPRESSION, "snappy")
            .create();
    Random random = new Random(1);
    List<Record> rows = new ArrayList<>();
    for (long id = 0; id < 600; id++) {
      String text = Long.toHexString(random.nextLong());
      Record user = row(USER.asSchema(), "u" + id, text + random.nextLong());
      rows.add(
          row(
              SCHEMA,
              id,
              LocalDate.ofEpochDay(id),
              "k" + id % 3,
              text,
              text + random.nextLong() + random.nextLong(),
              user));
    }
    Fixtures.append(
        table,
        List.of(
            Fixtures.write(table, rows.subList(0, 300)),
            Fixtures.write(table, rows.subList(300, 600))));
  }

  @AfterEach
  void closeCatalog() {
    catalog.close();
  }

  private void reporting(Session session) throws IOException {
    Map<String, String> reporter =
        Map.of(CatalogProperties.METRICS_REPORTER_IMPL, ScanReporter.class.getName());
    try (JdbcCatalog engine = Upkeep.catalog(warehouse, "main", reporter)) {
      session.run(engine.loadTable(NAME));
    }
  }

  private static void query(TableScan scan, Expression filter, String... columns)
      throws IOException {
    scan.filter(filter).select(columns).planFiles().close();
  }

  private void usualQueries() throws IOException {
    reporting(
        engine -> {
          query(engine.newScan(), Expressions.greaterThan("day", "1970-03-01"), "id", "user.name");
          query(engine.newScan(), Expressions.in("kind", "k1", "k2"), "id");
          query(
              engine.newScan().caseSensitive(false),
              Expressions.equal("SESSION", "top secret"),
              "id");
        });
  }

  @Test
  void readsAndFiltersAreCountedByFieldBesideTheBytes() throws IOException {
    Instant start = Instant.now().minusMillis(1);
    usualQueries();
    table.updateSchema().renameColumn("session", "visit").deleteColumn("kind").commit();

    ColumnUsage usage = ColumnUsage.of(table);

    assertThat(usage.columns())
        .extracting(
            ColumnUsage.Column::name,
            ColumnUsage.Column::reads,
            ColumnUsage.Column::equalityFilters,
            ColumnUsage.Column::rangeFilters)
        .containsExactly(
            tuple("id", 3L, 0L, 0L),
            tuple("day", 1L, 0L, 1L),
            tuple("visit", 1L, 1L, 0L),
            tuple("payload", 0L, 0L, 0L),
            tuple("user.name", 1L, 0L, 0L),
            tuple("user.bio", 0L, 0L, 0L),
            tuple("kind (dropped)", 1L, 1L, 0L));
    assertThat(usage.columns().get(3).bytes())
        .isEqualTo(Upkeep.columnSize(table, 0, 5) + Upkeep.columnSize(table, 300, 5));
    assertThat(usage.columns().get(0).lastRead()).isAfter(start).isEqualTo(usage.log().last());
    assertThat(usage.log().engines()).containsExactly(entry("java", 3L));
    assertThat(ColumnUsage.of(table, Instant.now()).log().scans()).isZero();
  }

  @Test
  void aFilterOnAnOldSnapshotCountsForTheFieldThatHadTheName() throws IOException {
    long old = table.currentSnapshot().snapshotId();
    table.updateSchema().renameColumn("kind", "class").commit();
    table.updateSchema().renameColumn("session", "kind").commit();

    reporting(
        engine -> query(engine.newScan().useSnapshot(old), Expressions.equal("kind", "k1"), "id"));

    assertThat(ColumnUsage.of(table).columns())
        .filteredOn(column -> column.filters() > 0)
        .extracting(ColumnUsage.Column::name)
        .containsExactly("class");
  }

  @Test
  void upkeepIsNotUsage() throws IOException {
    reporting(
        engine -> {
          Fixtures.deleteEqual(engine, 1);
          TableInspection.of(engine);
          TableProbe.of(engine.newScan(), "id = 4");
          Advisor.of(engine);
          TableCompaction.builder(engine)
              .options(Map.of("rewrite-all", "true", "remove-dangling-deletes", "true"))
              .verify(true)
              .build()
              .plan()
              .execute();
          ColumnExpiry.builder(engine).column("payload").where("id < 9").plan().execute();
          Maintenance.builder().table(engine).build().run();
          BinPackRewriteFilePlanner icebergs = new BinPackRewriteFilePlanner(engine);
          icebergs.init(Map.of());
          icebergs.plan().groups().close();
          query(engine.newScan(), Expressions.alwaysTrue(), "id");
        });

    assertThat(ColumnUsage.of(table).log().scans()).isOne();
  }

  @Test
  void manyWritersLoseNothingAndDamagedFilesArePassedOver() throws Exception {
    List<FutureTask<Boolean>> engines = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      engines.add(
          new FutureTask<>(
              () -> {
                reporting(
                    engine -> {
                      for (int scan = 0; scan < 50; scan++) {
                        query(engine.newScan(), Expressions.alwaysTrue(), "id");
                      }
                    });
                return true;
              }));
    }
    engines.forEach(engine -> new Thread(engine).start());
    for (FutureTask<Boolean> engine : engines) {
      engine.get();
    }
    Path log = Path.of(new ScanLog(table).folder());
    Files.writeString(log.resolve("v1-0-cut.avro"), "Obj");
    Files.copy(Upkeep.filesIn(log).get(1), log.resolve("v2-0-later.avro"));

    ColumnUsage.Coverage coverage = ColumnUsage.of(table).log();

    assertThat(coverage.scans()).isEqualTo(200);
    assertThat(coverage.unreadable()).hasSize(2).last().asString().contains("later version");
  }

  @Test
  void aLogThatCannotBeWrittenFailsNoQueryAndTheGapIsKnown() throws IOException {
    Path blocked = Files.createFile(warehouse.resolve("blocked"));
    PolicyChange.set(table, Map.of("scan-log.path", blocked.toString())).commit();
    ScanReporter reporter = new ScanReporter();
    reporter.initialize(
        Map.of("uri", "jdbc:sqlite:" + warehouse.resolve("catalog.db"), "warehouse", "w"));

    query(table.newScan().metricsReporter(reporter), Expressions.alwaysTrue(), "payload");
    reporter.close();
    Files.delete(blocked);
    query(table.newScan().metricsReporter(reporter), Expressions.alwaysTrue(), "id");
    reporter.close();

    ColumnUsage.Coverage log = ColumnUsage.of(table).log();
    assertThat(log.folder()).startsWith(blocked.toString());
    assertThat(List.of(log.scans(), log.missedScans())).containsExactly(1L, 1L);
  }

  @Test
  void adviceNamesWhatIsUnreadAndWhatWouldHelpTheFilters() throws IOException {
    assertThat(Advisor.of(table).advice())
        .extracting(Advice::kind)
        .containsExactly(Advice.Kind.CODEC);
    usualQueries();

    assertThat(Advisor.of(table).advice())
        .extracting(advice -> String.join(" ", advice.command()))
        .containsExactly(
            "policy set age-column=day column-ttl.payload=90d",
            "policy set age-column=day column-ttl.user.bio=90d",
            "policy set sort-order=hilbert(day, kind)",
            "advise --apply",
            "compact --codec zstd --option rewrite-all=true");

    PolicyChange.set(table, Map.of("age-column", "day", "column-ttl.kind", "1d")).commit();
    assertThat(Advisor.of(table).properties()).containsEntry(SortPolicy.KEY, "#2");
  }

  @Test
  void applyingAdviceCreatesFiltersAndSetsTheOrderButExpiresNothing()
      throws IOException, SQLException {
    usualQueries();
    List<String> rows = Fixtures.rows(table);

    Advisor.of(table).apply(EngineOptions.defaults(), ProgressListener.NONE);

    assertThat(Fixtures.rows(table)).isEqualTo(rows);
    assertThat(Policies.of(table).entries())
        .extracting(Policies.Entry::value)
        .containsExactly("hilbert(#2,#3)");
    for (DataFile file : Fixtures.files(table)) {
      assertThat(
              Fixtures.duckDb(
                  "SELECT path_in_schema FROM parquet_metadata(?) WHERE bloom_filter_offset > 0",
                  file.location()))
          .containsExactly("session");
    }
    assertThat(Advisor.of(table).properties()).isEmpty();
  }
}
