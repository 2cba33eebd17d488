package dev.dovetail.iceberg;

import static dev.dovetail.iceberg.Fixtures.SIMPLE;
import static dev.dovetail.iceberg.Fixtures.appendFiles;
import static dev.dovetail.iceberg.Fixtures.deleteEqual;
import static dev.dovetail.iceberg.Fixtures.files;
import static dev.dovetail.iceberg.Fixtures.parquetOnDisk;
import static dev.dovetail.iceberg.Fixtures.rows;
import static dev.dovetail.iceberg.Fixtures.smallFiles;
import static dev.dovetail.iceberg.Fixtures.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.dovetail.engine.CompactionResult;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.hadoop.HadoopTableOperations;
import org.apache.iceberg.util.LockManagers;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommitTest {
  @TempDir Path folder;
  private Table table;
  private Table otherWriter;

  @BeforeEach
  void createTable() throws IOException {
    table = smallFiles(table(folder, SIMPLE));
    otherWriter = PathTables.load(folder.toString());
  }

  @Test
  void aConcurrentAppendIsKept() throws IOException {
    TableCompaction.Plan plan = plan(table);
    appendFiles(otherWriter, 50, 1, 10);

    plan.execute();

    assertThat(files(table)).hasSize(2);
    assertThat(rows(table)).hasSize(60);
  }

  @Test
  void aConcurrentEqualityDeleteStillApplies() throws IOException {
    TableCompaction.Plan plan = plan(table);
    deleteEqual(otherWriter, 12);
    List<String> expected = rows(otherWriter);

    plan.execute();

    assertThat(files(table)).hasSize(1);
    assertThat(rows(table)).hasSize(49).isEqualTo(expected);
  }

  @Test
  void anUpgradeToVersion3CommitsNothingAndLeavesNoFile() throws IOException {
    TableCompaction.Plan plan = plan(table);
    otherWriter.updateProperties().set("format-version", "3").commit();

    assertThatIOException()
        .isThrownBy(plan::execute)
        .withMessageContainingAll("nothing was committed", "version 3");

    assertThat(table.snapshots()).hasSize(1);
    assertThat(parquetOnDisk(folder)).hasSize(5);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void outputsAreKeptWhenTheCatalogGoesAwayDuringTheCommit(boolean landed) throws IOException {
    List<String> before = rows(table);

    assertThatExceptionOfType(CommitUnknownException.class)
        .isThrownBy(plan(losingItsAnswer(landed, false))::execute)
        .satisfies(
            e ->
                assertThat(e.keptFiles())
                    .singleElement()
                    .satisfies(file -> assertThat(Path.of(file)).exists()));

    assertThat(files(table)).hasSize(landed ? 1 : 5);
    assertThat(rows(table)).isEqualTo(before);
  }

  @Test
  void aCommitWhoseAnswerWasLostIsRecognised() throws IOException {
    CompactionResult result = plan(losingItsAnswer(true, true)).execute();

    assertThat(files(table)).hasSize(1);
    assertThat(result.snapshotIds()).containsExactly(table.currentSnapshot().snapshotId());
  }

  @Test
  void executingAPlanAgainLeavesTheCommittedFilesAlone() throws IOException {
    List<String> before = rows(table);
    TableCompaction.Plan plan = plan(table);
    plan.execute();

    Throwable refusal = catchThrowable(plan::execute);

    assertThat(rows(table)).isEqualTo(before);
    assertThat(refusal).isInstanceOf(IllegalStateException.class).hasMessageContaining("plan()");
  }

  private static TableCompaction.Plan plan(Table table) throws IOException {
    return TableCompaction.builder(table).build().plan();
  }

  /** The same table, behind a connection that breaks just before or after the commit. */
  private Table losingItsAnswer(boolean landed, boolean reconnects) {
    org.apache.hadoop.fs.Path location = new org.apache.hadoop.fs.Path(table.location());
    return new BaseTable(
        new HadoopTableOperations(
            location,
            table.io(),
            HadoopSettings.configuration(),
            LockManagers.defaultLockManager()) {
          private boolean broken;

          @Override
          public void commit(TableMetadata base, TableMetadata metadata) {
            if (landed) {
              super.commit(base, metadata);
            }
            broken = !reconnects;
            throw new CommitStateUnknownException(new IOException("timed out"));
          }

          @Override
          public TableMetadata refresh() {
            if (broken) {
              throw new UncheckedIOException(new IOException("no route"));
            }
            return super.refresh();
          }
        },
        "flaky");
  }
}
