package dev.dovetail.iceberg;

import static dev.dovetail.iceberg.Fixtures.SIMPLE;
import static dev.dovetail.iceberg.Fixtures.compact;
import static dev.dovetail.iceberg.Fixtures.files;
import static dev.dovetail.iceberg.Fixtures.rows;
import static dev.dovetail.iceberg.Fixtures.smallFiles;
import static dev.dovetail.iceberg.Fixtures.table;
import static dev.dovetail.iceberg.Meddling.beforeCommits;
import static dev.dovetail.iceberg.Meddling.fileFrom;
import static dev.dovetail.iceberg.Meddling.orphans;
import static dev.dovetail.iceberg.Meddling.threeGroups;
import static dev.dovetail.iceberg.PlanningTest.plan;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.engine.CompactionResult;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What becomes of delete files when the data files that they apply to are rewritten. */
class DeleteRemovalTest {
  @TempDir Path folder;

  @Test
  void vectorsLeaveWithTheirFilesAndTheirPuffinFileStays() throws IOException {
    Table table = threeGroups(folder, 3);
    List<DataFile> hit = List.of(fileFrom(table, 0), fileFrom(table, 10), fileFrom(table, 100));
    DeleteFiles.commit(table, DeleteFiles.vectors(table, hit, 1));
    TableCompaction.Plan plan = TableCompaction.builder(table).where("id < 50").build().plan();

    assertThat(plan.estimate().removedDeleteFiles()).isEqualTo(2);
    assertThat(plan.execute().removedDeleteFiles()).isEqualTo(2);

    assertThat(table.currentSnapshot().summary()).containsEntry("total-delete-files", "1");
    assertThat(rows(table)).hasSize(147);
  }

  @Test
  void aGroupWithoutLiveRowsIsOnlyRemoved() throws IOException {
    Table table = smallFiles(table(folder, SIMPLE));
    deletePositions(table, files(table), LongStream.range(0, 10).toArray());

    CompactionResult result = compact(table);

    assertThat(result.before().files()).isEqualTo(5);
    assertThat(result.after().files()).isZero();
    assertThat(files(table)).isEmpty();
    assertThat(orphans(table)).isEmpty();
  }

  @Test
  void aWellSizedFileIsRewrittenForItsDeletesOnce() throws IOException {
    Table table = smallFiles(table(folder, SIMPLE));
    deletePositions(table, files(table), 1);
    String options = "min-file-size-bytes=0 delete-file-threshold=1";

    assertThat(plan(table, options).execute().after().rows()).isEqualTo(45);

    assertThat(plan(table, options).execute()).isEqualTo(CompactionResult.NOTHING);
  }

  @Test
  void danglingDeletesAreRemovedEvenWithoutAGroupAndLiveOnesStay() throws IOException {
    Table table = threeGroups(folder, 2);
    deletePositions(table, List.of(fileFrom(table, 0)), 1);
    deletePositions(table, List.of(fileFrom(table, 100)), 1);
    TableCompaction.builder(table).where("id < 50").build().plan().execute();
    String options = "min-input-files=9 remove-dangling-deletes=true";

    CompactionResult result = plan(table, options).execute();

    assertThat(result.removedDeleteFiles()).isEqualTo(1);
    assertThat(result.snapshotIds()).containsExactly(table.currentSnapshot().snapshotId());
    assertThat(rows(table)).hasSize(148);
    assertThat(plan(table, options).execute()).isEqualTo(CompactionResult.NOTHING);
  }

  @Test
  void aDeleteThatComesAliveDuringTheRemovalStays() throws IOException {
    Table other = threeGroups(folder, 2);
    deletePositions(other, List.of(fileFrom(other, 100)), 1);
    long withDelete = other.currentSnapshot().snapshotId();
    Table table =
        beforeCommits(
            other,
            time -> {
              if (time == 2) {
                other.refresh();
                other.manageSnapshots().rollbackTo(withDelete).commit();
              }
            });

    CompactionResult result =
        TableCompaction.builder(table)
            .where("id BETWEEN 100 AND 199")
            .option("remove-dangling-deletes", "true")
            .build()
            .plan()
            .execute();

    assertThat(result.removedDeleteFiles()).isZero();
    assertThat(files(other)).hasSize(15);
    assertThat(rows(other)).hasSize(149);
  }

  private static void deletePositions(Table table, List<DataFile> files, long... rows)
      throws IOException {
    DeleteFiles.commit(
        table, List.of(DeleteFiles.positions(table, FileFormat.PARQUET, files, rows)));
  }
}
