package dev.dovetail.iceberg;

import static dev.dovetail.iceberg.Fixtures.compact;
import static dev.dovetail.iceberg.Fixtures.files;
import static dev.dovetail.iceberg.Fixtures.rows;
import static dev.dovetail.iceberg.Meddling.aroundCommits;
import static dev.dovetail.iceberg.Meddling.beforeCommits;
import static dev.dovetail.iceberg.Meddling.beforeWrites;
import static dev.dovetail.iceberg.Meddling.fileFrom;
import static dev.dovetail.iceberg.Meddling.orphans;
import static dev.dovetail.iceberg.Meddling.threeGroups;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.dovetail.engine.CompactionResult;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PartialProgressTest {
  @TempDir Path folder;
  private Table table;

  @BeforeEach
  void createTable() throws IOException {
    table = threeGroups(folder, 2);
    table.updateProperties().set(TableProperties.COMMIT_NUM_RETRIES, "0").commit();
  }

  @ParameterizedTest
  @CsvSource({"1,1", "2,2", "10,3"})
  void groupsAreSharedOutOverTheCommitsAndNoFailureIsInvented(String most, int commits)
      throws IOException {
    CompactionResult result =
        partial(table)
            .option("partial-progress.max-commits", most)
            .option("partial-progress.max-failed-commits", "0")
            .snapshotProperty("job", "nightly")
            .build()
            .plan()
            .execute();

    assertThat(result.failures()).isEmpty();
    assertThat(result.snapshotIds())
        .hasSize(commits)
        .doesNotHaveDuplicates()
        .allSatisfy(id -> assertThat(table.snapshot(id).summary()).containsEntry("job", "nightly"));
    assertThat(files(table)).hasSize(3);
  }

  @Test
  void aDamagedFileCostsItsGroupOrWithoutPartialProgressTheRun() throws IOException {
    Path victim = Path.of(fileFrom(table, 210).location());
    Files.write(victim, new byte[10]);

    assertThatIOException().isThrownBy(() -> compact(table));
    assertThat(files(table)).hasSize(15);
    CompactionResult result = partial(table).build().plan().execute();

    assertThat(result.before().files()).isEqualTo(10);
    assertThat(result.failedFiles()).isEqualTo(5);
    assertThat(result.failures().get(0).reason()).contains(victim.toString());
    assertThat(files(table)).hasSize(7);
    assertThat(orphans(table)).isEmpty();
  }

  @Test
  void aRefusedCommitIsCountedAndItsFilesAreRemoved() throws IOException {
    CompactionResult result =
        partial(failingAt(2, new CommitFailedException("busy"))).build().plan().execute();

    assertThat(result.snapshotIds()).hasSize(2);
    assertThat(result.after().files()).isEqualTo(2);
    assertThat(result.failedFiles()).isEqualTo(5);
    assertThat(orphans(table)).isEmpty();
    assertThat(rows(table)).hasSize(150);
  }

  @Test
  void moreFailedCommitsThanAllowedAreAnErrorThatKeepsTheAccount() {
    TableCompaction.Builder strict =
        partial(failingAt(1, new CommitFailedException("busy")))
            .option("partial-progress.max-failed-commits", "0");

    assertThatExceptionOfType(PartialCommitException.class)
        .isThrownBy(() -> strict.build().plan().execute())
        .withMessageContainingAll("1 of the commits", "busy")
        .satisfies(e -> assertThat(e.result().snapshotIds()).hasSize(2));
  }

  @Test
  void anUnknownFateEndsTheRunAndKeepsOnlyThatCommitsFiles() throws IOException {
    Table flaky = failingAt(2, new CommitStateUnknownException(new IOException("timed out")));

    Throwable thrown = catchThrowable(() -> partial(flaky).build().plan().execute());

    assertThat(orphans(table))
        .hasSize(1)
        .map(Path::toString)
        .isEqualTo(((CommitUnknownException) thrown).keptFiles());
    assertThat(thrown).hasMessageContaining("[" + table.currentSnapshot().snapshotId() + "]");
  }

  @Test
  void aRefusalOfACommitThatHadLandedRemovesNothing() throws IOException {
    Table repeated =
        aroundCommits(
            table,
            time -> {},
            time -> {
              throw new CommitFailedException("the branch has moved");
            });

    CompactionResult result = TableCompaction.builder(repeated).build().plan().execute();

    assertThat(rows(table)).hasSize(150);
    assertThat(result.snapshotIds()).containsExactly(table.currentSnapshot().snapshotId());
  }

  @Test
  void anInterruptionCommitsNothingMore() throws IOException {
    // The third group is cancelled during the first commit, while the second waits for its own.
    CompletableFuture<Integer> committing = new CompletableFuture<>();
    CompletableFuture<Integer> cancelled = new CompletableFuture<>();
    Table slow =
        beforeCommits(
            table,
            time -> {
              committing.complete(time);
              assertThat(cancelled).succeedsWithin(Duration.ofMinutes(1));
            });
    TableCompaction.Plan plan =
        partial(slow)
            .option("max-file-group-input-files", "3")
            .option("min-input-files", "2")
            .runner(
                beforeWrites(
                    time -> {
                      if (time == 3) {
                        assertThat(committing).succeedsWithin(Duration.ofMinutes(1));
                        throw new InterruptedIOException("cancelled");
                      }
                      if (time == 4) {
                        cancelled.complete(time);
                      }
                    }))
            .build()
            .plan();

    assertThatExceptionOfType(PartialCommitException.class)
        .isThrownBy(plan::execute)
        .withCauseInstanceOf(InterruptedIOException.class);
    table.refresh();
    assertThat(files(table)).hasSize(13);
    assertThat(orphans(table)).isEmpty();
  }

  @Test
  void asManyGroupsRunAtOnceAsTheOptionSays() throws IOException {
    CompletableFuture<Integer> twoStarted = new CompletableFuture<>();
    Set<Thread> threads = ConcurrentHashMap.newKeySet();

    TableCompaction.builder(table)
        .option("max-concurrent-file-group-rewrites", "2")
        .runner(
            beforeWrites(
                time -> {
                  threads.add(Thread.currentThread());
                  if (time == 2) {
                    twoStarted.complete(time);
                  }
                  assertThat(twoStarted).succeedsWithin(Duration.ofMinutes(1));
                }))
        .build()
        .plan()
        .execute();

    assertThat(threads).hasSize(2);
  }

  private static TableCompaction.Builder partial(Table table) {
    return TableCompaction.builder(table)
        .option("partial-progress.enabled", "true")
        .option("max-concurrent-file-group-rewrites", "1");
  }

  private Table failingAt(int commit, RuntimeException failure) {
    return beforeCommits(
        table,
        time -> {
          if (time == commit) {
            throw failure;
          }
        });
  }
}
