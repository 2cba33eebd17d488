package dev.dovetail.iceberg;

import static dev.dovetail.iceberg.DeleteFiles.row;
import static dev.dovetail.iceberg.Fixtures.SIMPLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.iceberg.cleanup.OrphanRemoval;
import dev.dovetail.iceberg.cleanup.SnapshotExpiry;
import dev.dovetail.iceberg.internal.table.RunMarker;
import dev.dovetail.iceberg.lifecycle.ColumnExpiry;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What other writers do while columns or snapshots expire. */
class ExpiryConflictTest {
  @TempDir Path folder;

  private Table table(int version) throws IOException {
    return Fixtures.smallFiles(
        Fixtures.table(folder, SIMPLE)
            .withProperty(TableProperties.FORMAT_VERSION, Integer.toString(version))
            .withProperty(TableProperties.COMMIT_MIN_RETRY_WAIT_MS, "1"));
  }

  private static ColumnExpiry expireAll(Table table) throws IOException {
    return ColumnExpiry.builder(table).column("name").where("id < 50").plan();
  }

  private static void upsert(Table table, long id) throws IOException {
    Record key = row(SIMPLE.select("id"), id);
    table
        .newRowDelta()
        .addDeletes(DeleteFiles.keys(table, FileFormat.PARQUET, table.spec(), null, List.of(key)))
        .addRows(Fixtures.write(table, List.of(row(SIMPLE, id, "new"))))
        .commit();
  }

  private static List<String> nullsWithout(long... ids) {
    return LongStream.range(0, 50)
        .filter(id -> LongStream.of(ids).noneMatch(other -> other == id))
        .mapToObj(id -> "[" + id + ", null]")
        .collect(Collectors.toList());
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void deletesFromBeforeAndDuringTheRunStayInForce(int version) throws IOException {
    Table other = table(version);
    Fixtures.deleteEqual(other, 1);
    Table table = Meddling.beforeCommits(other, time -> upsertAtFirst(other, time));
    ColumnExpiry expiry = expireAll(table);
    upsert(other, 12);
    DataFile file = Meddling.fileFrom(other, 30);
    DeleteFiles.commit(
        other,
        version == 3
            ? DeleteFiles.vectors(other, List.of(file), 3)
            : List.of(DeleteFiles.positions(other, FileFormat.PARQUET, List.of(file), 3)));

    expiry.execute();

    List<String> expected = nullsWithout(1, 12, 23, 33);
    expected.addAll(List.of("[12, new]", "[23, new]"));
    assertThat(Fixtures.rows(other)).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(Meddling.orphans(other)).isEmpty();
  }

  private static void upsertAtFirst(Table table, int time) throws IOException {
    if (time == 1) {
      upsert(table, 23);
    }
  }

  @Test
  void upsertsDoNotMakeItWriteAgainBeforeVersion3() throws IOException {
    Table table = table(2);
    ColumnExpiry expiry = expireAll(table);
    long planned = table.currentSnapshot().sequenceNumber();
    upsert(table, 12);

    expiry.execute();

    assertThat(table.currentSnapshot().operation()).isEqualTo(DataOperations.OVERWRITE);
    assertThat(Meddling.fileFrom(table, 10).dataSequenceNumber()).isEqualTo(planned);
    assertThat(Fixtures.rows(table, Expressions.equal("id", 12))).containsExactly("[12, new]");
  }

  @Test
  void valuesThatACompactionMovesMeanwhileAreFollowed() throws IOException {
    Table table = table(2);
    ColumnExpiry expiry = expireAll(table);
    Fixtures.compact(table);

    CompactionResult result = expiry.execute();

    assertThat(result.skipped()).isEmpty();
    assertThat(Fixtures.rows(table)).containsExactlyInAnyOrderElementsOf(nullsWithout());
    assertThat(expiry.holders()).hasSize(2);
  }

  @Test
  void aCompactionThatStartedEarlierCannotBringValuesBack() throws IOException {
    Table table = table(2);
    TableCompaction.Plan compaction = TableCompaction.builder(table).build().plan();
    expireAll(table).execute();

    compaction.execute();

    assertThat(Fixtures.rows(table)).containsExactlyInAnyOrderElementsOf(nullsWithout());
  }

  @Test
  void aColumnThatBecomesAKeyOfDeletesMeanwhileKeepsItsValues() throws IOException {
    Table table = table(2);
    ColumnExpiry expiry = expireAll(table);
    Object name = Fixtures.simpleRows(table, 0, 10).get(1).getField("name");
    DeleteFiles.deleteKeys(table, List.of(row(SIMPLE.select("name"), name)));
    List<String> rows = Fixtures.rows(table);

    assertThatThrownBy(expiry::execute).hasMessageContainingAll("nothing was", "equality deletes");

    assertThat(Fixtures.rows(table)).hasSize(49).isEqualTo(rows);
    assertThat(Meddling.orphans(table)).isEmpty();
  }

  @Test
  void aRunningRewriteKeepsItsHistoryAndItsUncommittedFiles() throws IOException {
    Table other = table(2);
    long start = other.currentSnapshot().snapshotId();
    List<Map<Long, String>> held = new ArrayList<>();
    Table table =
        Meddling.beforeCommits(
            other,
            time -> {
              if (time == 1) {
                awaitMarker(other);
                Fixtures.appendFiles(other, 100, 1, 5);
                Instant future = Instant.now().plusSeconds(60);
                held.add(
                    SnapshotExpiry.builder(other)
                        .olderThan(future)
                        .force(true)
                        .plan()
                        .execute()
                        .held());
                OrphanRemoval.builder(other).olderThan(future).force(true).plan().execute();
              }
            });

    CompactionResult result = TableCompaction.builder(table).build().plan().execute();

    assertThat(held.get(0)).containsOnlyKeys(start);
    assertThat(result.before().files()).isEqualTo(5);
    assertThat(Fixtures.rows(other)).hasSize(55);
    assertThat(RunMarker.running(other)).isEmpty();
  }

  private static void awaitMarker(Table table) throws IOException {
    for (int tries = 0; tries < 3000 && RunMarker.running(table).isEmpty(); tries++) {
      LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
    }
  }
}
