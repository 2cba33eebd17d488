package dev.dovetail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dovetail.iceberg.PathTables;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TableCommandsTest {
  @TempDir Path folder;

  @Test
  void aPathBasedTableIsPlannedCompactedAndThenLeftAlone() throws IOException {
    Path table = folder.resolve("my table");
    Outcome.of("generate", "--table", table, "--rows", "3K", "--files", 6).succeeds();

    assertThat(Outcome.of("compact", "--table", table, "--dry-run").succeeds().out())
        .contains("Table:   " + table, "Would compact 6 files into 1");
    JsonNode first =
        Outcome.of("compact", "--table", table, "--verify", "--json").succeeds().json();
    JsonNode second = Outcome.of("compact", "--table", table, "--json").succeeds().json();

    assertThat(first.get("rewritten_data_files_count").intValue()).isEqualTo(6);
    assertThat(first.get("rows_after").intValue()).isEqualTo(3000);
    assertThat(first.get("snapshot_ids").get(0).longValue())
        .isEqualTo(PathTables.load(table.toString()).currentSnapshot().snapshotId());
    assertThat(second.get("snapshot_ids")).isEmpty();
  }

  @Test
  void verifyComparesASnapshotWithItsParent() throws IOException {
    Outcome.of("generate", "--table", folder, "--rows", 600, "--files", 6).succeeds();
    Outcome.of("verify", "--table", folder, "--json").fails(ExitStatus.USAGE, "no rewrite");
    Outcome.of("compact", "--table", folder).succeeds();
    Table table = PathTables.load(folder.toString());
    table.newDelete().deleteFromRowFilter(Expressions.alwaysTrue()).commit();

    Outcome same = Outcome.of("verify", "--table", folder).succeeds();
    Outcome different =
        Outcome.of(
            "verify",
            "--table",
            folder,
            "--snapshot",
            table.currentSnapshot().snapshotId(),
            "--json");

    assertThat(same.out()).contains("1 file in place of 6", "Same: 600 rows");
    assertThat(different.status()).isEqualTo(ExitStatus.DIFFERENT);
    assertThat(different.json().get("difference").asText()).contains("0 rows instead of 600");
  }

  @Test
  void aTableWithTooFewFilesSaysHowToCompactThemAnyway() {
    Outcome.of("generate", "--table", folder, "--rows", 100, "--files", 2).succeeds();

    assertThat(Outcome.of("compact", "--table", folder).succeeds().out())
        .contains("Nothing to compact", "--option min-input-files=2");
    assertThat(
            Outcome.of("compact", "--table", folder, "--option", "min-input-files=2")
                .succeeds()
                .out())
        .contains("Compacted 2 files into 1")
        .doesNotContain("--option");
  }

  @Test
  void theEmbeddedCatalogIsFoundByItsWarehouseOrByPyicebergsUri() throws IOException {
    Path warehouse = folder.resolve("a b%20?c");
    Path database = warehouse.resolve("pyiceberg_catalog.db");
    String uri = "uri=sqlite:///" + database;
    Outcome.of(
            "generate",
            "--table",
            "db.t",
            "--catalog-property",
            "warehouse=" + warehouse,
            "--rows",
            500,
            "--files",
            2,
            "--partition-by",
            "ss_store_sk")
        .succeeds();

    Outcome run =
        Outcome.of(
                "compact",
                "--table",
                "db.t",
                "--catalog-property",
                uri,
                "--option",
                "min-input-files=2")
            .succeeds();

    assertThat(database).isNotEmptyFile();
    assertThat(run.out())
        .contains("Catalog: default (SQLite, " + database + ")", "Committed snapshot");
    Outcome.of("compact", "--table", "db.t", "--catalog", "other", "--catalog-property", uri)
        .fails(ExitStatus.FAILED, "no table db.t", "--catalog");
    Outcome.of("generate", "--table", "db.t", "--catalog-property", uri, "--rows", 5)
        .fails(ExitStatus.USAGE, "exists already");
    Outcome.of("compact", "--table", "db.t", "--catalog-property", uri, "--option", "typo=1")
        .fails(ExitStatus.USAGE, "typo");
    Outcome.of("compact", "--table", warehouse.resolve("db/t"))
        .fails(ExitStatus.FAILED, "a catalog manages this table");
  }

  @Test
  void anotherTypeOfCatalogGoesToIcebergsLoader() {
    String warehouse = "warehouse=" + folder;
    Outcome run =
        Outcome.of(
                "demo",
                "--catalog-property",
                "type=hadoop",
                "--catalog-property",
                warehouse,
                "--rows",
                600,
                "--files",
                6)
            .succeeds();

    assertThat(run.out())
        .contains("(hadoop, " + folder + ")", "Compacted 6 files into 1", "Both times: 600 rows");
    assertThat(PathTables.load(folder + "/demo/store_sales").snapshots()).hasSize(2);
  }

  @Test
  void theChecksumSeesALostFile() {
    Outcome.of("generate", "--table", folder, "--rows", 100, "--files", 2).succeeds();
    Table table = PathTables.load(folder.toString());
    SalesChecksum whole = SalesChecksum.of(table, table.currentSnapshot().snapshotId());
    DataFile lost = table.newScan().planFiles().iterator().next().file();
    table.newDelete().deleteFile(lost).commit();

    assertThat(SalesChecksum.of(table, table.currentSnapshot().snapshotId()).sum())
        .isNotEqualTo(whole.sum());
  }

  @Test
  void onlyAGenerationCreatesACatalog() {
    String warehouse = "warehouse=" + folder;
    Outcome.of("compact", "--table", "db.t", "--catalog-property", warehouse)
        .fails(ExitStatus.FAILED, "no catalog at");
    Outcome.of("generate", "--table", "db.t", "--catalog-property", warehouse, "--dry-run")
        .succeeds();

    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void secretsStayOutOfResultsAndStackTraces() {
    for (String command : List.of("compact", "generate")) {
      Outcome run =
          Outcome.of(
              command,
              "--table",
              "db.t",
              "--verbose",
              "--dry-run",
              "--catalog-property",
              "uri=jdbc:nodriver://me:hunter1@localhost/db?password=hunter2",
              "--catalog-property",
              "jdbc.password=hunter3",
              "--catalog-property",
              "warehouse=" + folder);

      assertThat(run.out() + run.err())
          .contains("jdbc:nodriver://localhost/db")
          .doesNotContain("hunter");
    }
  }

  @Test
  void aMistypedOptionDoesNotEchoTheSecretAfterIt() {
    Outcome run = Outcome.of("demo", "--catalog-propery", "token=hunter1", "--verbose");

    assertThat(run.err()).contains("token=***").doesNotContain("hunter1");
  }

  @Test
  void mixedUpArgumentsAreUsageErrors() {
    Outcome.of("compact", "--table", "events").fails(ExitStatus.USAGE, "./events");
    Outcome.of("compact", "--table", folder, "--drop-column", "x")
        .fails(ExitStatus.USAGE, "--drop-column");
    Outcome.of("compact", "--table", folder, "--catalog", "prod")
        .fails(ExitStatus.USAGE, "no catalog");
    Outcome.of("compact", folder, "-o", folder.resolve("out"), "--option", "a=b")
        .fails(ExitStatus.USAGE, "--table");
    Outcome.of("generate").fails(ExitStatus.USAGE, "-o DIR");
    Outcome.of("generate", "-o", folder, "--rows", "1.5").fails(ExitStatus.USAGE, "not a count");
  }

  @Test
  void aGeneratedFolderHasTheRowsAskedFor() throws IOException {
    JsonNode result =
        Outcome.of(
                "generate",
                "-o",
                folder,
                "--rows",
                "1,234",
                "--files",
                3,
                "--codec",
                "lz4",
                "--writer-version",
                "v2",
                "--json")
            .succeeds()
            .json();

    assertThat(result.get("files").intValue()).isEqualTo(3);
    assertThat(DuckDb.query("select count(ss_item_sk) from FILES", folder)).containsExactly("1234");
  }
}
