package dev.dovetail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dovetail.iceberg.PathTables;
import dev.dovetail.scans.ScanReporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GovernanceCommandsTest {
  @TempDir Path warehouse;

  private Path generate(String name) {
    Path table = warehouse.resolve("db").resolve(name);
    Outcome.of("generate", "--table", table, "--rows", 500, "--files", 5).succeeds();
    return table;
  }

  private static List<Path> dataFiles(Path table) throws IOException {
    try (Stream<Path> files = Files.list(table.resolve("data"))) {
      return files.toList();
    }
  }

  @Test
  void aColumnExpiresAndItsBytesGoWithTheSnapshots() throws IOException {
    Path table = generate("t");
    long before = PathTables.load(table.toString()).currentSnapshot().snapshotId();
    Outcome.of("expire-columns", "--table", table, "--column", "ss_net_paid").fails(2, "--where");
    Outcome.of("expire-columns", "--table", table, "--column", "nope", "--where", "true")
        .fails(2, "no column 'nope'");
    Outcome.of("expire-columns", "--table", table, "--column", "ss_net_paid", "--older-than", "6m")
        .fails(2, "minutes or months");
    Object[] expire = {
      "expire-columns", "--table", table, "--column", "ss_net_paid", "--where", "true"
    };

    assertThat(with(expire, "--dry-run").succeeds().out())
        .contains("Would set ss_net_paid", "500 rows");
    JsonNode result = with(expire, "--json").succeeds().json();
    assertThat(result.get("rewritten_data_files_count").intValue()).isEqualTo(5);
    assertThat(result.at("/held_by/0/snapshot_id").longValue()).isEqualTo(before);
    assertThat(result.get("undo_snapshot_id").longValue()).isEqualTo(before);
    assertThat(with(expire).succeeds().out()).contains("Nothing to expire", Long.toString(before));

    Object[] snapshots = {"expire-snapshots", "--table", table, "--older-than", "2999-01-01 10:00"};
    with(snapshots, "--apply").fails(2, "--force");
    assertThat(with(snapshots, "--force").succeeds().out())
        .contains("Would expire 1 snapshot", "--apply");
    with(snapshots, "--force", "--apply", "--dry-run").succeeds();
    assertThat(dataFiles(table)).hasSize(10);
    JsonNode expired = with(snapshots, "--force", "--apply", "--json").succeeds().json();
    assertThat(expired.get("deleted_data_files_count").intValue()).isEqualTo(5);
    assertThat(dataFiles(table)).hasSize(5);
  }

  private static Outcome with(Object[] command, Object... more) {
    return Outcome.of(Stream.concat(Stream.of(command), Stream.of(more)).toArray());
  }

  @Test
  void orphansAreListedUnlessApplied() throws IOException {
    Path table = generate("t");
    Path orphan = Files.writeString(table.resolve("data/orphan.parquet"), "x");
    Files.setLastModifiedTime(orphan, FileTime.from(Instant.now().minus(Duration.ofDays(4))));
    Object[] remove = {"remove-orphan-files", "--table", table};

    assertThat(with(remove).succeeds().out()).contains("Found 1 orphan file", orphan.toString());
    with(remove, "--older-than", "1h", "--apply").fails(2, "--force");
    with(remove, "--older-than", "7", "--apply").fails(2, "not an age");
    with(remove, "--older-than", "5d", "--apply").succeeds();
    assertThat(orphan).exists();

    assertThat(
            with(remove, "--apply", "--json")
                .succeeds()
                .json()
                .at("/orphan_files/0/orphan_file_location")
                .textValue())
        .isEqualTo(orphan.toString());
    assertThat(dataFiles(table)).hasSize(5);
  }

  @Test
  void policiesAreSetShownAndUnset() throws IOException {
    Path table = generate("t");

    Outcome.of("policy", "set", "--table", table, "expire-snapshots=true", "--dry-run").succeeds();
    assertThat(Outcome.of("policy", "show", "--table", table).succeeds().out())
        .contains("No policies");
    Outcome.of("policy", "set", "--table", table, "expire-snapshots").fails(2, "KEY=VALUE");
    Outcome.of("policy", "set", "--table", table, "sort-order=hilbert(ss_item_sk, ss_store_sk)")
        .succeeds();

    JsonNode policy =
        Outcome.of("policy", "show", "--table", table, "--json")
            .succeeds()
            .json()
            .at("/policies/0");
    assertThat(policy.get("value").textValue()).isEqualTo("hilbert(#3,#8)");
    assertThat(policy.get("meaning").textValue()).contains("ss_item_sk");
    assertThat(Outcome.of("policy", "unset", "--table", table, "sort-order").succeeds().out())
        .contains("which was hilbert(#3,#8)", "No policies");
  }

  @Test
  void usageAndAdviceComeFromTheLogAndTheCommandsWork() throws IOException {
    Path table = generate("t");
    assertThat(Outcome.of("column-usage", "--table", table).succeeds().out())
        .contains("no scans", "metrics-reporter-impl=dev.dovetail.scans.ScanReporter");
    try (ScanReporter reporter = new ScanReporter()) {
      TableScan scan = PathTables.load(table.toString()).newScan().metricsReporter(reporter);
      scan.filter(Expressions.lessThan("ss_sold_date_sk", 5))
          .select("ss_item_sk")
          .planFiles()
          .close();
    }

    JsonNode usage =
        Outcome.of("column-usage", "--table", table, "--since", "1h", "--json").succeeds().json();
    assertThat(usage.at("/log/scans").intValue()).isOne();
    assertThat(usage.at("/columns/0/filters").intValue()).isOne();
    assertThat(usage.at("/columns/1/last_read").isNull()).isTrue();
    List<String> commands =
        Outcome.of("advise", "--table", table, "--json")
            .succeeds()
            .json()
            .findValuesAsText("command");
    assertThat(commands)
        .contains("dovetail policy set --table " + table + " sort-order=ss_sold_date_sk");
    assertThat(
            Outcome.of((Object[]) commands.get(0).replace("'", "").substring(9).split(" "))
                .succeeds()
                .out())
        .contains("Would set");

    assertThat(Outcome.of("advise", "--table", table, "--apply").succeeds().out())
        .contains("dovetail.sort-order=#1 (was unset)");
    assertThat(Outcome.of("recompress", "--table", table, "--where", "true").succeeds().out())
        .contains("Rewrote 5 files");
  }

  @Test
  void maintainGoesOnAfterAFailureAndSaysSoInItsStatus() throws IOException {
    Path broken = generate("broken");
    generate("good");
    generate("skipped");
    Files.delete(dataFiles(broken).get(0));
    Object[] maintain = {
      "maintain",
      "--namespace",
      "db",
      "--exclude",
      "skipped",
      "--catalog-property",
      "type=hadoop",
      "--catalog-property",
      "warehouse=" + warehouse
    };
    Outcome.of("maintain").fails(2, "--table or --namespace");
    with(maintain, "--option", "min-input-file=2").fails(2, "min-input-file");
    assertThat(with(maintain, "--dry-run").succeeds().out())
        .contains("db.good", "5 files")
        .doesNotContain("db.skipped");

    Outcome first = with(maintain, "--json", "--max-time", "1h", "--max-bytes", "1GB");

    assertThat(first.status()).isEqualTo(3);
    assertThat(first.err()).startsWith("dovetail: db.broken: compact: ").hasLineCount(1);
    assertThat(first.json().at("/tables/1/steps/0/snapshot_ids")).hasSize(1);
    assertThat(with(maintain).status()).isEqualTo(1);
    assertThat(Outcome.of("maintain", "--table", warehouse.resolve("db/good")).succeeds().out())
        .contains("nothing to do");
  }
}
