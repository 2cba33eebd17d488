package dev.dovetail.iceberg;

import static dev.dovetail.iceberg.DeleteFiles.row;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.dovetail.format.meta.Compression;
import dev.dovetail.iceberg.internal.table.RunMarker;
import dev.dovetail.iceberg.lifecycle.ColdRecompression;
import dev.dovetail.iceberg.lifecycle.ColumnExpiry;
import dev.dovetail.iceberg.maintenance.Maintenance;
import dev.dovetail.iceberg.maintenance.Step;
import dev.dovetail.iceberg.maintenance.TableReport;
import dev.dovetail.iceberg.policy.Policies;
import dev.dovetail.iceberg.policy.PolicyChange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MaintenanceTest {
  private static final Schema EVENTS =
      new Schema(
          required(1, "id", Types.LongType.get()),
          optional(2, "payload", Types.StringType.get()),
          optional(3, "ts", Types.TimestampType.withZone()),
          optional(4, "day", Types.DateType.get()));

  @TempDir Path warehouse;
  private JdbcCatalog catalog;
  private long nextId;

  @BeforeEach
  void openCatalog() {
    catalog = Upkeep.catalog(warehouse, "main", Map.of());
  }

  @AfterEach
  void closeCatalog() {
    catalog.close();
  }

  /** A snappy table with one file of two rows for each age in days. */
  private Table events(String name, int... ages) throws IOException {
    Table table =
        catalog
            .buildTable(TableIdentifier.of("db", name), EVENTS)
            .withProperty(TableProperties.PARQUET_COMPRESSION, "snappy")
            .create();
    append(table, ages);
    return table;
  }

  private void append(Table table, int... ages) throws IOException {
    List<DataFile> files = new ArrayList<>();
    for (int age : ages) {
      files.add(Fixtures.write(table, List.of(event(age), event(age))));
    }
    Fixtures.append(table, files);
  }

  private Record event(Integer age) {
    OffsetDateTime time = age == null ? null : OffsetDateTime.now(ZoneOffset.UTC).minusDays(age);
    return row(EVENTS, nextId, "p" + nextId++, time, time == null ? null : time.toLocalDate());
  }

  private static void set(Table table, String... keysAndValues) throws IOException {
    Map<String, String> policies = new HashMap<>();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      policies.put(keysAndValues[i], keysAndValues[i + 1]);
    }
    PolicyChange.set(table, policies).commit();
  }

  private Maintenance.Builder all() {
    return Maintenance.builder().namespace(catalog, Namespace.of("db"));
  }

  private static List<String> codecs(Table table) throws IOException, SQLException {
    List<String> codecs = new ArrayList<>();
    for (DataFile file : Fixtures.files(table)) {
      codecs.addAll(
          Fixtures.duckDb(
              "SELECT DISTINCT compression || ' ' || row_group_num_rows FROM parquet_metadata(?)",
              file.location()));
    }
    return codecs;
  }

  @Test
  void policiesAreStoredByFieldIdSoThatARenameCannotRedirectThem() throws IOException {
    Table table = events("t", 1);
    set(
        table,
        "age-column",
        "TS",
        "dovetail.column-ttl.payload",
        "90d",
        "sort-order",
        "hilbert(id, day)");
    table.updateSchema().renameColumn("payload", "body").commit();
    table.updateSchema().addColumn("payload", Types.StringType.get()).commit();

    assertThat(table.properties())
        .containsEntry("dovetail.age-column", "#3")
        .containsEntry("dovetail.column-ttl.2", "90d")
        .containsEntry("dovetail.sort-order", "hilbert(#1,#4)");
    assertThat(Policies.of(table).entries())
        .extracting(Policies.Entry::meaning)
        .contains("body becomes null once ts is older than 90d");

    assertThatThrownBy(() -> PolicyChange.unset(table, List.of("age-column")))
        .hasMessageContaining("would stop working");
    PolicyChange.unset(table, List.of("column-ttl.body", "age-column", "sort-order", "cold.after"))
        .commit();
    assertThat(table.properties().keySet()).noneMatch(key -> key.startsWith("dovetail."));
  }

  @Test
  void aPolicyThatCouldNotWorkIsRefused() throws IOException {
    Table table = events("t", 1);
    assertThatThrownBy(() -> set(table, "column-ttl.payload", "9d"))
        .hasMessageContaining("age-column");
    set(table, "age-column", "ts");

    Map.of(
            "age-column=id",
            "no date or timestamp",
            "column-ttl.id=9d",
            "is required",
            "column-ttl.ts=9d",
            "the age column itself",
            "column-ttl.payload=3M",
            "not an age",
            "column-ttl.payload=6m",
            "minutes or months",
            "cold.codec=brotli",
            "extra codec",
            "expire-snapshots=yes",
            "true or false",
            "remove-orphan-files.after=1h",
            "younger than 1d",
            "column-tll.payload=9d",
            "there is no policy")
        .forEach(
            (setting, reason) ->
                assertThatThrownBy(() -> set(table, setting.split("=")))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining(reason));
    table.updateProperties().set("dovetail.policy-version", "2").commit();
    assertThatThrownBy(() -> Policies.of(table)).hasMessageContaining("later Dovetail");
  }

  @Test
  void withoutAPolicyNothingIsDestroyed() throws IOException {
    Table table = events("t", 400, 300, 200, 100, 1);
    table
        .updateProperties()
        .set(TableProperties.MAX_SNAPSHOT_AGE_MS, "1")
        .set("dovetail.age-column", "#3")
        .set("dovetail.column-ttl.payload", "1d")
        .commit();
    Upkeep.newFile(table, 100);
    List<Path> before = Upkeep.filesIn(warehouse.resolve("db"));
    before.forEach(file -> Upkeep.age(file, Duration.ofDays(30)));
    List<String> rows = Fixtures.rows(table);

    TableReport report = all().build().run().get(0);

    assertThat(report.steps())
        .extracting(Step::kind, Step::status)
        .containsExactly(
            tuple(Step.Kind.EXPIRE_COLUMNS, Step.Status.FAILED),
            tuple(Step.Kind.COMPACT, Step.Status.DONE));
    assertThat(report.steps().get(0).notes().get(0)).contains("field id");
    assertThat(Fixtures.files(table)).hasSize(1);
    assertThat(Fixtures.rows(table)).isEqualTo(rows);
    assertThat(before).allMatch(Files::exists);
  }

  @Test
  void everyPolicyIsAppliedAndASecondRunFindsNothingToDo() throws IOException {
    Table table = events("t", 400, 100, 1);
    Fixtures.append(
        table, List.of(Fixtures.write(table, List.of(event(91), event(89), event(null)))));
    table.updateProperties().set(TableProperties.MAX_SNAPSHOT_AGE_MS, "1").commit();
    set(table, "age-column", "ts", "column-ttl.payload", "90d", "cold.after", "95d");
    set(table, "expire-snapshots", "true", "remove-orphan-files.after", "7d");
    Upkeep.age(Path.of(Upkeep.newFile(table, 100).location()), Duration.ofDays(8));
    List<Path> before = Upkeep.filesIn(warehouse.resolve("db"));

    assertThat(all().build().preview(report -> {}).get(0).steps())
        .extracting(Step::files)
        .containsExactly(3L, 0L, 2L, 1L, 1L);
    assertThat(Upkeep.filesIn(warehouse.resolve("db"))).isEqualTo(before);
    assertThat(all().build().run().get(0).status()).isEqualTo(Step.Status.DONE);

    table.refresh();
    assertThat(IcebergGenerics.read(table).build())
        .extracting(row -> row.getField("payload"))
        .containsExactlyInAnyOrder(null, null, null, null, "p4", "p5", null, "p7", "p8");
    assertThat(Fixtures.parquetOnDisk(warehouse)).hasSize(4);
    assertThat(all().build().run().get(0).changedTable()).isFalse();
  }

  @Test
  void sortingCoolingAndExpiryDoNotUndoEachOther() throws IOException, SQLException {
    Table table = events("t", 40, 60, 50, 45, 55);
    set(table, "age-column", "ts", "sort-order", "hilbert(id, day)", "cold.after", "30d");
    all().build().run();
    set(table, "column-ttl.payload", "52d");

    assertThat(all().build().run().get(0).steps())
        .extracting(Step::kind, Step::files)
        .containsExactly(
            tuple(Step.Kind.EXPIRE_COLUMNS, 1L),
            tuple(Step.Kind.COMPACT, 0L),
            tuple(Step.Kind.RECOMPRESS, 0L));
    assertThat(codecs(table)).containsExactly("ZSTD 10");
  }

  @Test
  void aDateIsOldOnlyOnceItsWholeDayIs() throws IOException {
    Table table = events("t");
    LocalDate day = LocalDate.of(2024, 3, 1);
    List<Record> rows =
        List.of(row(EVENTS, 1L, "a", null, day.minusDays(1)), row(EVENTS, 2L, "b", null, day));
    Fixtures.append(table, List.of(Fixtures.write(table, rows)));
    set(table, "age-column", "day");

    ColumnExpiry.builder(table)
        .column("payload")
        .olderThan(Instant.parse("2024-03-01T23:59:00Z"))
        .plan()
        .execute();

    assertThat(IcebergGenerics.read(table).build())
        .extracting(row -> row.getField("payload"))
        .containsExactly(null, "b");
  }

  @Test
  void coldFilesAreRecompressedOnceAndNothingOrdinaryUndoesIt() throws IOException, SQLException {
    Table table = events("t", 60, 50, 40, 2, 1);
    Fixtures.append(table, List.of(Fixtures.write(table, List.of(event(60), event(1)))));
    set(table, "age-column", "day", "cold.after", "30d", "cold.codec", "zstd:9");
    List<String> rows = Fixtures.rows(table);

    assertThat(ColdRecompression.builder(table).plan().execute().before().files()).isEqualTo(3);
    assertThat(table.currentSnapshot().operation()).isEqualTo(DataOperations.REPLACE);
    TableCompaction.builder(table).option("min-input-files", "2").build().plan().execute();
    assertThat(Fixtures.rows(table)).isEqualTo(rows);
    ColumnExpiry.builder(table).column("payload").where("true").plan().execute();

    assertThat(codecs(table)).containsExactlyInAnyOrder("ZSTD 6", "SNAPPY 6");
    assertThat(ColdRecompression.builder(table).plan().groups()).isEmpty();

    TableCompaction.builder(table)
        .option("rewrite-all", "true")
        .write(options -> options.compression(Compression.parse("gzip")))
        .build()
        .plan()
        .execute();
    assertThat(codecs(table)).containsExactly("GZIP 6", "GZIP 6");
  }

  @Test
  void theNeediestTableGetsTheBudgetAndAFailingOneStopsNoOther() throws IOException {
    Table few = events("a_few", 1, 1, 1, 1, 1);
    Table broken = events("b_broken", 1, 1, 1, 1, 1);
    Table many = events("c_many", 1, 1, 1, 1, 1, 1, 1, 1);
    Table excluded = events("tmp_1", 1, 1, 1, 1, 1);
    Files.delete(Path.of(broken.currentSnapshot().manifestListLocation()));
    long bytes = Fixtures.files(many).stream().mapToLong(DataFile::fileSizeInBytes).sum();
    Maintenance limited = all().exclude("TMP_*").exclude("db.gone").maxBytes(bytes + 100).build();

    assertThat(limited.idleExclusions()).containsExactly("db.gone");
    assertThat(limited.run())
        .extracting(TableReport::table, TableReport::status)
        .containsExactly(
            tuple("db.c_many", Step.Status.DONE),
            tuple("db.a_few", Step.Status.DEFERRED),
            tuple("db.b_broken", Step.Status.FAILED));
    assertThat(Fixtures.files(many)).hasSize(1);
    assertThat(Fixtures.files(few)).hasSize(5);

    assertThat(all().maxTime(Duration.ZERO).build().run())
        .allMatch(report -> report.status() == Step.Status.DEFERRED);
    limited.run();
    assertThat(Fixtures.files(few)).hasSize(1);
    assertThat(Fixtures.files(excluded)).hasSize(5);
  }

  @Test
  void aTableLargerThanTheBudgetIsDoneInParts() throws IOException {
    Table table = events("t", 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1);
    long budget = Fixtures.files(table).get(0).fileSizeInBytes() * 13 / 2;

    Step step = all().maxBytes(budget).build().run().get(0).steps().get(0);

    assertThat(step.status()).isEqualTo(Step.Status.DEFERRED);
    assertThat(step.bytes()).isLessThanOrEqualTo(budget);
    assertThat(Fixtures.files(table)).hasSize(7);
  }

  @Test
  void anUpsertTableLosesItsDeleteFiles() throws IOException {
    Table table = events("t", 1, 1, 1);
    Fixtures.append(table, List.of(Fixtures.write(table, Collections.nCopies(3, event(1)))));
    TableCompaction.builder(table).option("min-input-files", "2").build().plan().execute();
    for (long id = 0; id < 5; id++) {
      Fixtures.deleteEqual(table, id);
    }
    List<String> rows = Fixtures.rows(table);

    all().build().run();

    assertThat(Fixtures.rows(table)).isEqualTo(rows);
    try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
      assertThat(tasks).allMatch(task -> task.deletes().isEmpty());
    }
    assertThat(table.currentSnapshot().summary()).containsEntry("total-delete-files", "0");
  }

  @Test
  void twoRunsAtOnceShareTheTablesAndBothSucceed() throws Exception {
    List<Table> tables = new ArrayList<>();
    for (String name : List.of("a", "b", "c")) {
      Table table = events(name, 200, 100, 3, 2, 1);
      table.updateProperties().set(TableProperties.MAX_SNAPSHOT_AGE_MS, "1").commit();
      set(table, "age-column", "ts", "column-ttl.payload", "90d", "expire-snapshots", "true");
      tables.add(table);
    }
    Maintenance maintenance = all().build();

    FutureTask<List<TableReport>> other = new FutureTask<>(maintenance::run);
    new Thread(other).start();
    List<TableReport> reports = new ArrayList<>(maintenance.run());
    reports.addAll(other.get());

    assertThat(reports).hasSize(6).allMatch(report -> report.status() == Step.Status.DONE);
    for (Table table : tables) {
      assertThat(Fixtures.files(table)).hasSize(1);
      assertThat(Fixtures.rows(table)).hasSize(10);
      assertThat(Fixtures.rows(table, Expressions.isNull("payload"))).hasSize(4);
    }
    assertThat(Fixtures.parquetOnDisk(warehouse)).hasSize(3);
  }

  @Test
  void theMarkerOfARunThatCrashedLapses() throws IOException {
    Table table = events("t", 1, 1, 1, 1, 1);
    try (RunMarker crashed = RunMarker.tryMaintaining(table).orElseThrow()) {
      assertThat(crashed).isNotNull();
      assertThat(RunMarker.tryMaintaining(table)).isEmpty();
      Upkeep.filesIn(warehouse.resolve("db/t/_dovetail"))
          .forEach(marker -> Upkeep.age(marker, RunMarker.LIFETIME.minusMillis(300)));

      assertThat(all().build().run().get(0).changedTable()).isTrue();
    }
  }

  @Test
  void policiesThatWereCopiedToAnotherTableExpireNothingUntilTheyAreSetAgain() throws IOException {
    Table original = events("original", 1);
    set(original, "age-column", "ts", "column-ttl.payload", "9d", "column-ttl.day", "9d");
    Table table = events("t", 100);
    table.updateSchema().renameColumn("payload", "precious").commit();
    UpdateProperties copy = table.updateProperties();
    original.properties().forEach(copy::set);
    copy.commit();
    set(table, "cold.codec", "zstd:5");
    List<String> rows = Fixtures.rows(table);

    Step step = Maintenance.builder().table(table).build().run().get(0).steps().get(0);

    assertThat(step.status()).isEqualTo(Step.Status.FAILED);
    assertThat(step.notes().get(0)).contains("copied from another table");
    assertThat(Fixtures.rows(table)).isEqualTo(rows);

    set(table, "age-column", "ts", "column-ttl.day", "9d");
    assertThat(Policies.of(table).columnTtls()).containsOnlyKeys(4);
  }

  @Test
  void theSnapshotThatARunReplacesOutlivesItHoweverOldItIs() throws IOException {
    Table table = events("t", 100);
    append(table, 100);
    set(table, "age-column", "ts", "column-ttl.payload", "9d", "expire-snapshots", "true");
    TableOperations operations = ((HasTableOperations) table).operations();
    String longAgo =
        TableMetadataParser.toJson(operations.current())
            .replaceAll("\"timestamp-ms\":\\d+", "\"timestamp-ms\":1000");
    operations.commit(operations.current(), TableMetadataParser.fromJson(longAgo));
    Snapshot replaced = table.currentSnapshot();
    List<String> rows = Fixtures.rows(table);

    Maintenance.builder().table(table).build().run();

    assertThat(Fixtures.rows(table)).isNotEqualTo(rows);
    assertThat(table.snapshot(replaced.parentId())).isNull();
    table.manageSnapshots().rollbackTo(replaced.snapshotId()).commit();
    assertThat(Fixtures.rows(table)).isEqualTo(rows);
  }

  @Test
  void aPolicyThatIsWithdrawnDuringTheCompactionDeletesNothing() throws IOException {
    Table table = events("t", 5, 4, 3, 2, 1);
    table.updateProperties().set(TableProperties.MAX_SNAPSHOT_AGE_MS, "1").commit();
    set(table, "expire-snapshots", "true");
    List<Path> before = Upkeep.filesIn(warehouse.resolve("db"));
    Table watched =
        new BaseTable(
            ((HasTableOperations) catalog.loadTable(TableIdentifier.of("db", "t"))).operations(),
            table.name(),
            report -> table.updateProperties().remove("dovetail.expire-snapshots").commit());

    TableReport report = Maintenance.builder().table(watched).build().run().get(0);

    assertThat(report.steps()).extracting(Step::kind).containsExactly(Step.Kind.COMPACT);
    assertThat(Fixtures.files(watched)).hasSize(1);
    assertThat(before).allMatch(Files::exists);
  }
}
