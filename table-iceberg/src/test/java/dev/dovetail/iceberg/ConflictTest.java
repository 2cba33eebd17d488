package dev.dovetail.iceberg;

import static dev.dovetail.iceberg.Fixtures.SIMPLE;
import static dev.dovetail.iceberg.Fixtures.appendFiles;
import static dev.dovetail.iceberg.Fixtures.deleteEqual;
import static dev.dovetail.iceberg.Fixtures.files;
import static dev.dovetail.iceberg.Fixtures.rows;
import static dev.dovetail.iceberg.Fixtures.smallFiles;
import static dev.dovetail.iceberg.Fixtures.table;
import static dev.dovetail.iceberg.Meddling.beforeCommits;
import static dev.dovetail.iceberg.Meddling.beforeWrites;
import static dev.dovetail.iceberg.Meddling.fileFrom;
import static dev.dovetail.iceberg.Meddling.orphans;
import static dev.dovetail.iceberg.Meddling.threeGroups;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.dovetail.engine.CompactionResult;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Another writer changes the table between the plan and the commit. */
class ConflictTest {
  @TempDir Path folder;
  private final AtomicInteger writes = new AtomicInteger();

  @ParameterizedTest
  @CsvSource({
    "1,file delete,4,14",
    "2,file delete,4,14",
    "2,position delete,4,15",
    "3,position delete,4,15",
    "2,compaction,3,10",
    "2,equality delete,3,15",
    "2,manifest rewrite,3,15",
    "2,rename,3,15",
    "2,rollback,5,10"
  })
  void onlyTheGroupsInConflictAreWrittenAgain(
      int version, String change, int expectedWrites, int rewritten) throws IOException {
    Table other = threeGroups(folder, version);
    TableCompaction.Plan plan = builder(load()).where("id >= 0").build().plan();
    switch (change) {
      case "file delete" -> other.newDelete().deleteFile(fileFrom(other, 110)).commit();
      case "position delete" -> deleteRow(other, 110, 1);
      case "compaction" -> TableCompaction.builder(other).where("id < 50").build().plan().execute();
      case "equality delete" -> deleteKey(other, fileFrom(other, 110), 112);
      case "manifest rewrite" -> other.rewriteManifests().clusterBy(file -> 0).commit();
      case "rename" -> {
        deleteKey(other, fileFrom(other, 110), 112);
        other.updateSchema().renameColumn("id", "key").commit();
      }
      default -> other.manageSnapshots().rollbackTo(other.currentSnapshot().parentId()).commit();
    }
    List<String> expected = rows(other);

    CompactionResult result = plan.execute();

    assertThat(rows(other)).isEqualTo(expected);
    assertThat(writes).hasValue(expectedWrites);
    assertThat(result.before().files()).isEqualTo(rewritten);
    assertThat(result.skipped()).hasSize(15 - rewritten);
    assertThat(result.failures()).isEmpty();
    assertThat(result.snapshotIds()).containsExactly(other.currentSnapshot().snapshotId());
    assertThat(orphans(other)).isEmpty();
  }

  @Test
  void aDeleteBetweenValidationAndSwapIsNoticed() throws IOException {
    Table other = threeGroups(folder, 2);
    Table table =
        beforeCommits(
            other,
            time -> {
              if (time == 1) {
                deleteRow(other, 110, 1);
              }
            });

    CompactionResult result = builder(table).build().plan().execute();

    assertThat(rows(other)).hasSize(149);
    assertThat(result.after().files()).isEqualTo(3);
    assertThat(writes).hasValue(4);
    assertThat(orphans(other)).isEmpty();
  }

  @Test
  void appendsThatOutlastIcebergsOwnRetriesCostNoWork() throws IOException {
    Table other =
        smallFiles(table(folder, SIMPLE).withProperty(TableProperties.COMMIT_NUM_RETRIES, "0"));
    Table table =
        beforeCommits(
            other,
            time -> {
              if (time <= 3) {
                appendFiles(other, 100L * time, 1, 1);
              }
            });

    builder(table).build().plan().execute();

    assertThat(writes).hasValue(1);
    assertThat(files(other)).hasSize(4);
    assertThat(rows(other)).hasSize(53);
  }

  @Test
  void aGroupThatKeepsChangingIsGivenUpAndTheOthersAreCommitted() throws IOException {
    Table other = threeGroups(folder, 2);

    CompactionResult result =
        TableCompaction.builder(load())
            .option("max-concurrent-file-group-rewrites", "1")
            .runner(beforeWrites(time -> deleteRow(other, 110, time)))
            .build()
            .plan()
            .execute();

    assertThat(result.before().files()).isEqualTo(10);
    assertThat(result.failedFiles()).isEqualTo(5);
    assertThat(result.failures().get(0).reason()).contains("written 4 times");
    assertThat(rows(other)).hasSize(150 - 6);
    assertThat(orphans(other)).isEmpty();
  }

  @Test
  void expiryOfTheStartingSnapshotCostsASecondWrite() throws IOException {
    Table other = smallFiles(table(folder, SIMPLE));
    long start = other.currentSnapshot().snapshotId();
    TableCompaction.Plan plan = builder(load()).build().plan();
    appendFiles(other, 50, 1, 10);
    other.expireSnapshots().expireSnapshotId(start).commit();

    plan.execute();

    assertThat(writes).hasValue(2);
    assertThat(files(other)).hasSize(2);
    assertThat(rows(other)).hasSize(60);
  }

  @ParameterizedTest
  @CsvSource({"true,1,1", "false,2,3"})
  void newFilesKeepTheStartingSequenceNumberUnlessToldOtherwise(
      String keep, int expectedWrites, long sequenceNumber) throws IOException {
    Table other = smallFiles(table(folder, SIMPLE));
    TableCompaction.Plan plan =
        builder(load()).option("use-starting-sequence-number", keep).build().plan();
    deleteEqual(other, 12);

    plan.execute();

    assertThat(writes).hasValue(expectedWrites);
    assertThat(files(other))
        .extracting(DataFile::dataSequenceNumber)
        .containsExactly(sequenceNumber);
    assertThat(rows(other)).hasSize(49);
  }

  /** Iceberg's commit takes such a delete for one that no data file needs any more. */
  @Test
  void anEqualityDeleteOlderThanEveryOtherFileIsNotLost() throws IOException {
    Table other = smallFiles(table(folder, SIMPLE));
    TableCompaction.Plan plan = builder(load()).build().plan();
    deleteEqual(other, 12);
    appendFiles(other, 50, 1, 10);

    plan.execute();

    assertThat(files(other)).hasSize(2);
    assertThat(rows(other)).hasSize(59);
  }

  @Test
  void anOlderFileOutsideTheFilterSavesThatSecondWrite() throws IOException {
    Table other = threeGroups(folder, 2);
    TableCompaction.Plan plan = builder(load()).where("id < 50").build().plan();
    deleteKey(other, fileFrom(other, 10), 12);
    deleteKey(other, fileFrom(other, 10), 13);

    plan.execute();

    assertThat(writes).hasValue(1);
    assertThat(rows(other)).hasSize(148);
  }

  @Test
  void anEqualityDeleteUnderTheOldSpecFollowsRowsIntoTheNewOne() throws IOException {
    Table other = threeGroups(folder, 2);
    other.updateSpec().removeField("id_trunc").commit();
    TableCompaction.Plan plan = builder(load()).build().plan();
    deleteKey(other, fileFrom(other, 110), 112);

    plan.execute();

    assertThat(files(other)).hasSize(1).allMatch(file -> file.specId() == other.spec().specId());
    assertThat(rows(other)).hasSize(149);
  }

  @Test
  void anEqualityDeleteUnderTheNewSpecDoesNotReachRowsThatMoveThere() throws IOException {
    Table other =
        table(folder, SIMPLE)
            .withPartitionSpec(PartitionSpec.builderFor(SIMPLE).identity("id").build())
            .create();
    appendFiles(other, 0, 5, 1);
    other.updateSpec().removeField("id").addField(Expressions.truncate("id", 100)).commit();
    TableCompaction.Plan plan = builder(load()).build().plan();
    appendFiles(other, 50, 1, 10);
    deleteKey(other, fileFrom(other, 50), 2);
    List<String> expected = rows(other);

    plan.execute();

    assertThat(files(other)).hasSize(2);
    assertThat(rows(other)).hasSize(15).isEqualTo(expected);
  }

  @Test
  void aDroppedBranchIsNotCreatedAgain() throws IOException {
    Table other = smallFiles(table(folder, SIMPLE));
    other.manageSnapshots().createBranch("audit").commit();
    TableCompaction.Plan plan = builder(load()).branch("audit").build().plan();
    other.manageSnapshots().removeBranch("audit").commit();

    assertThatIOException().isThrownBy(plan::execute).withMessageContaining("audit is gone");

    assertThat(orphans(other)).isEmpty();
    assertThat(other.refs()).containsOnlyKeys("main");
  }

  private Table load() throws IOException {
    return PathTables.load(folder.toString());
  }

  private TableCompaction.Builder builder(Table table) {
    return TableCompaction.builder(table).runner(beforeWrites(time -> writes.incrementAndGet()));
  }

  private static void deleteRow(Table table, long firstId, long position) throws IOException {
    List<DataFile> file = List.of(fileFrom(table, firstId));
    DeleteFiles.commit(
        table,
        TableUtil.formatVersion(table) == 3
            ? DeleteFiles.vectors(table, file, position)
            : List.of(DeleteFiles.positions(table, FileFormat.PARQUET, file, position)));
  }

  private static void deleteKey(Table table, DataFile inPartitionOf, long id) throws IOException {
    DeleteFiles.commit(
        table,
        List.of(
            DeleteFiles.keys(
                table,
                FileFormat.PARQUET,
                table.specs().get(inPartitionOf.specId()),
                inPartitionOf.partition(),
                List.of(DeleteFiles.row(SIMPLE.select("id"), id)))));
  }
}
