package dev.dovetail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dovetail.iceberg.PathTables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TableRewriteTest {
  @TempDir Path folder;
  private Table table;
  private DataFile first;

  @BeforeEach
  void generatePartitions() throws IOException {
    Outcome.of(
            "generate",
            "--table",
            folder,
            "--rows",
            900,
            "--files",
            2,
            "--partition-by",
            "ss_store_sk")
        .succeeds();
    table = PathTables.load(folder.toString());
    try (CloseableIterable<FileScanTask> tasks =
        table.newScan().filter(Expressions.equal("ss_store_sk", 1)).planFiles()) {
      first = tasks.iterator().next().file();
    }
  }

  @Test
  void aDryRunSaysWhyEachFileIsOrIsNotPicked() throws IOException {
    int files = Integer.parseInt(table.currentSnapshot().summary().get("total-data-files"));

    String text = compact("--where", "SS_STORE_SK = 1", "--dry-run").succeeds().out();
    JsonNode json = compact("--where", "1 = ss_store_sk", "--dry-run", "--json").succeeds().json();

    assertThat(text)
        .contains("Picked: 2 files", "smaller than min-file-size-bytes", "the filter matches none");
    assertThat(json.get("files"))
        .hasSize(files)
        .filteredOn(file -> file.get("picked").booleanValue())
        .extracting(file -> file.get("file").textValue())
        .hasSize(2)
        .contains(first.location());
    compact("--where", "ss_store = 1").fails(ExitStatus.USAGE, "no column ss_store");
    compact("--where", "ss_store_sk =").fails(ExitStatus.USAGE, "cannot read the filter");
  }

  @Test
  void aBranchIsCompactedAndMainIsNot() throws IOException {
    long main = table.currentSnapshot().snapshotId();
    table.manageSnapshots().createBranch("audit").commit();

    JsonNode json = compact("--branch", "audit", "--json").succeeds().json();

    table.refresh();
    assertThat(table.currentSnapshot().snapshotId()).isEqualTo(main);
    assertThat(json.get("snapshot_ids").get(0).longValue())
        .isEqualTo(table.snapshot("audit").snapshotId());
    compact("--branch", "audti").fails(ExitStatus.USAGE, "no branch 'audti'");
  }

  @Test
  void aLostGroupGivesStatus3IfOthersWereCommittedAndOtherwise1() throws IOException {
    Files.delete(Path.of(first.location()));

    Outcome some = compact("--option", "partial-progress.enabled=true", "--json");
    Outcome none = compact("--option", "partial-progress.enabled=true");

    assertThat(some.status()).isEqualTo(ExitStatus.PARTIAL);
    assertThat(some.err()).contains("only a part was committed", first.location());
    assertThat(some.json().get("failed_data_files_count").intValue()).isEqualTo(2);
    assertThat(some.json().get("snapshot_ids")).isNotEmpty();
    assertThat(none.status()).isEqualTo(ExitStatus.FAILED);
    assertThat(none.out()).contains("Failed: 2 files");
  }

  private Outcome compact(String... more) {
    return Outcome.of(
        Stream.concat(
                Stream.of("compact", "--table", folder, "--option", "min-input-files=2"),
                Stream.of(more))
            .toArray());
  }
}
