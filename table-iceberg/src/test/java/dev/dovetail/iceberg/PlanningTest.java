package dev.dovetail.iceberg;

import static dev.dovetail.iceberg.Fixtures.SIMPLE;
import static dev.dovetail.iceberg.Fixtures.append;
import static dev.dovetail.iceberg.Fixtures.appendFiles;
import static dev.dovetail.iceberg.Fixtures.deleteEqual;
import static dev.dovetail.iceberg.Fixtures.files;
import static dev.dovetail.iceberg.Fixtures.rows;
import static dev.dovetail.iceberg.Fixtures.simpleRows;
import static dev.dovetail.iceberg.Fixtures.smallFiles;
import static dev.dovetail.iceberg.Fixtures.table;
import static dev.dovetail.iceberg.Fixtures.write;
import static dev.dovetail.iceberg.Meddling.fileFrom;
import static dev.dovetail.iceberg.Meddling.threeGroups;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.dovetail.engine.CompactionResult;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Table;
import org.apache.iceberg.actions.BinPackRewriteFilePlanner;
import org.apache.iceberg.actions.RewriteFileGroup;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlanningTest {
  @TempDir Path folder;

  @Test
  void theSameFilesArePickedAsByIcebergsPlanner() throws IOException {
    Table table = threeGroups(folder, 2);
    appendFiles(table, 300, 3, 10);
    appendFiles(table, 400, 1, 10);
    append(table, List.of(write(table, Collections.nCopies(10, simpleRows(table, 500, 1).get(0)))));
    DeleteFiles.commit(
        table,
        List.of(
            DeleteFiles.positions(table, FileFormat.PARQUET, List.of(fileFrom(table, 400)), 1, 2)));

    for (String text :
        List.of(
            "min-input-files=5",
            "min-input-files=3",
            "min-input-files=1",
            "rewrite-all=true",
            "min-file-size-bytes=0",
            "target-file-size-bytes=2000",
            "target-file-size-bytes=4000 max-file-size-bytes=4001",
            "delete-file-threshold=1",
            "delete-file-threshold=0",
            "delete-ratio-threshold=0.2",
            "delete-ratio-threshold=0.21",
            "cache-delete-files=true")) {
      BinPackRewriteFilePlanner stock = new BinPackRewriteFilePlanner(table);
      stock.init(options(text));
      assertThat(locations(plan(table, text).groups()))
          .as(text)
          .isEqualTo(locations(stock.plan().groups()));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "rewrite-job-order=files-asc,'[5, 6, 7]'",
    "rewrite-job-order=files-desc,'[7, 6, 5]'",
    "rewrite-job-order=bytes-asc,'[5, 6, 7]'",
    "rewrite-job-order=BYTES-DESC,'[7, 6, 5]'",
    "rewrite-job-order=files-asc max-file-group-input-files=4 min-input-files=3,'[3, 4, 4, 4]'",
    "max-file-group-size-bytes=1,[]",
    "max-files-to-rewrite=4,[4]"
  })
  void groupsAreLimitedAndOrdered(String options, String sizes) throws IOException {
    Table table = threeGroups(folder, 2);
    appendFiles(table, 50, 1, 10);
    appendFiles(table, 250, 2, 10);

    assertThat(plan(table, options).groups().stream().map(RewriteFileGroup::inputFileNum).toList())
        .hasToString(sizes);
  }

  @ParameterizedTest
  @CsvSource({
    "target-file-size-bytes=0,target",
    "min-file-size-bytes=-1,min-file-size-bytes",
    "min-file-size-bytes=536870912,min-file-size-bytes",
    "max-file-size-bytes=536870912,max-file-size-bytes",
    "max-file-group-size-bytes=0,max-file-group-size-bytes",
    "max-file-group-input-files=0,max-file-group-input-files",
    "max-files-to-rewrite=0,max-files-to-rewrite",
    "delete-file-threshold=-1,delete-file-threshold",
    "delete-ratio-threshold=0,delete-ratio-threshold",
    "delete-ratio-threshold=1.1,delete-ratio-threshold",
    "delete-ratio-threshold=half,delete-ratio-threshold",
    "rewrite-job-order=random,bytes-asc",
    "output-spec-id=7,spec id 7",
    "max-concurrent-file-group-rewrites=0,max-concurrent-file-group-rewrites",
    "partial-progress.enabled=true partial-progress.max-commits=0,partial-progress.max-commits",
    "remove-dangling-deletes=1,true or false",
    "compression-factor=2,another strategy",
    "max-output-size=16,another strategy"
  })
  void aWrongOptionIsRefusedEvenOnAnEmptyTable(String options, String message) {
    Table table = table(folder, SIMPLE).create();

    assertThatIllegalArgumentException()
        .isThrownBy(() -> plan(table, options))
        .withMessageContaining(message);
  }

  @Test
  void aFilterThatMatchesPartOfAFileRewritesItWhole() throws IOException {
    Table table = threeGroups(folder, 2);
    List<String> before = rows(table);

    CompactionResult result =
        TableCompaction.builder(table)
            .option("rewrite-all", "true")
            .where("id >= 15")
            .filter(Expressions.lessThan("ID", 22L))
            .build()
            .plan()
            .execute();

    assertThat(result.before().files()).isEqualTo(2);
    assertThat(result.after().rows()).isEqualTo(20);
    assertThat(rows(table)).isEqualTo(before);
  }

  @Test
  void aFilterNamesColumnsAsTheyAreNowEvenOnABranch() throws IOException {
    Table table = threeGroups(folder, 2);
    table.manageSnapshots().createBranch("audit").commit();
    appendFiles(table, 300, 1, 1);
    table.updateSchema().renameColumn("id", "key").commit();
    TableCompaction.Builder builder = TableCompaction.builder(table).branch("audit");

    assertThat(builder.where("KEY < 50").build().plan().groups()).hasSize(1);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> builder.caseSensitive(true).build().plan())
        .withMessageContaining("KEY");
  }

  @Test
  void aBranchIsCompactedThoughMainIsEmpty() throws IOException {
    Table table = table(folder, SIMPLE).create();
    for (int i = 0; i < 5; i++) {
      table
          .newAppend()
          .toBranch("audit")
          .appendFile(write(table, simpleRows(table, i, 1)))
          .commit();
    }

    CompactionResult result =
        TableCompaction.builder(table).branch("audit").build().plan().execute();

    assertThat(table.currentSnapshot()).isNull();
    assertThat(result.snapshotIds()).containsExactly(table.snapshot("audit").snapshotId());
    assertThat(table.snapshot("audit").summary())
        .containsEntry("total-data-files", "1")
        .containsEntry("total-records", "5");
  }

  @ParameterizedTest
  @CsvSource({"v1,is a tag", "nope,no branch 'nope'"})
  void onlyAnExistingBranchCanBeCompacted(String name, String message) throws IOException {
    Table table = smallFiles(table(folder, SIMPLE));
    table.manageSnapshots().createTag("v1", table.currentSnapshot().snapshotId()).commit();

    assertThatIllegalArgumentException()
        .isThrownBy(() -> TableCompaction.builder(table).branch(name).build().plan())
        .withMessageContainingAll(message, "[main]");
  }

  @Test
  void filesCanStayInAnOlderSpec() throws IOException {
    Table table = threeGroups(folder, 2);
    table.updateSpec().addField(Expressions.bucket("id", 2)).commit();
    appendFiles(table, 300, 1, 1);

    plan(table, "output-spec-id=0").execute();

    assertThat(files(table)).extracting(DataFile::specId).containsExactlyInAnyOrder(0, 0, 0, 1);
    assertThat(plan(table, "output-spec-id=0 min-input-files=2").groups()).isEmpty();
  }

  @Test
  void aGroupThatWasCutShortIsSizedByWhatIsLeft() throws IOException {
    Table table = table(folder, SIMPLE).create();
    appendFiles(table, 0, 30, 200);

    CompactionResult result =
        plan(table, "target-file-size-bytes=20000 max-files-to-rewrite=3").execute();

    assertThat(result.before().files()).isEqualTo(3);
    assertThat(result.after().files()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({"6,0.6", "2,0.6", "2,0.7", "1,2.1"})
  void filesThatDoNotFitTheTargetEvenlyAreRewrittenOnce(int files, double share)
      throws IOException {
    Table table = table(folder, SIMPLE).create();
    appendFiles(table, 0, files, 6000);
    long target = (long) (files(table).get(0).fileSizeInBytes() / share);
    String options = "min-input-files=2 target-file-size-bytes=" + target;

    assertThat(plan(table, options).execute().snapshotIds()).hasSize(1);

    assertThat(plan(table, options).groups()).isEmpty();
    assertThat(rows(table)).hasSize(files * 6000);
  }

  @Test
  void everyFileGetsAReason() throws IOException {
    Table table = threeGroups(folder, 2);
    table.newDelete().deleteFile(fileFrom(table, 110)).commit();
    TableCompaction.Plan plan =
        TableCompaction.builder(table)
            .where("id < 200")
            .option("max-files-to-rewrite", "3")
            .build()
            .plan();

    assertThat(
            plan.explain(plan.estimate()).stream()
                .collect(
                    Collectors.groupingBy(
                        file -> file.picked() + ": " + file.reason(), Collectors.counting())))
        .isEqualTo(
            Map.of(
                "true: it is smaller than min-file-size-bytes", 3L,
                "false: max-files-to-rewrite is reached", 2L,
                "false: its group has fewer files than min-input-files, and no more bytes than the target",
                    4L,
                "false: the filter matches none of its rows", 5L));
  }

  @Test
  void tasksCarryTheBoundsOfTheirDeletesKeysAndNoOthers() throws IOException {
    Table table = smallFiles(table(folder, SIMPLE));
    deleteEqual(table, 12);

    assertThat(plan(table, "rewrite-all=true").groups().get(0).fileScanTasks())
        .filteredOn(task -> !task.deletes().isEmpty())
        .singleElement()
        .satisfies(task -> assertThat(task.file().lowerBounds()).containsOnlyKeys(1));
  }

  static TableCompaction.Plan plan(Table table, String options) throws IOException {
    return TableCompaction.builder(table).options(options(options)).build().plan();
  }

  private static Map<String, String> options(String text) {
    return Stream.of(text.split(" "))
        .map(option -> option.split("="))
        .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
  }

  private static Set<Set<String>> locations(Iterable<RewriteFileGroup> groups) {
    Set<Set<String>> all = new HashSet<>();
    for (RewriteFileGroup group : groups) {
      all.add(group.rewrittenFiles().stream().map(DataFile::location).collect(Collectors.toSet()));
    }
    return all;
  }
}
