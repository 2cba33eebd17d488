package dev.dovetail.iceberg;

import static dev.dovetail.iceberg.Points.FULL;
import static dev.dovetail.iceberg.Points.SIDE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.engine.CompactionResult;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which files a sort rewrites, at first and as data arrives. */
class ClusteringTest {
  @TempDir Path folder;
  private final Points points = new Points();
  private Table table;

  @BeforeEach
  void createTable() {
    table = Points.table(folder).create();
  }

  private TableCompaction.Builder sort(String order) {
    return Points.sort(table, order);
  }

  private static List<String> picked(TableCompaction.Builder job) throws IOException {
    return job.build().plan().explain().stream()
        .filter(FileDecision::picked)
        .map(FileDecision::file)
        .toList();
  }

  private static List<String> names(List<DataFile> files) {
    return files.stream().map(DataFile::location).sorted().toList();
  }

  /** Runs a sort, and sees that a second one would pick nothing. */
  private static CompactionResult settle(TableCompaction.Builder job) throws IOException {
    CompactionResult result = Points.run(job);
    assertThat(picked(job)).isEmpty();
    return result;
  }

  /** Full files, each with a tenth of the range of x to itself. */
  private void appendInRow(int... tenths) throws IOException {
    for (int tenth : tenths) {
      points.append(table, 1, FULL, tenth * SIDE / 10, (tenth + 1) * SIDE / 10);
    }
  }

  /** Iceberg's report 17489: its sort succeeds on such a table, and does nothing. */
  @ParameterizedTest
  @CsvSource({"x, 0.08", "'zorder(x, y)', 0.45", "'hilbert(x, y)', 0.36"})
  void wellSizedFilesThatOverlapAreSortedOnce(String order, double mostRead) throws IOException {
    points.scatter(table, 16, FULL);
    assertThat(picked(sort(order).option("select-by-overlap", "false"))).isEmpty();

    assertThat(settle(sort(order)).before().files()).isEqualTo(16);

    assertThat(Points.shareRead(table, "x")).isLessThan(mostRead);
    table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
    table.rewriteManifests().clusterBy(file -> 0).commit();
    assertThat(Points.run(sort(order)).snapshotIds()).isEmpty();
  }

  @Test
  void onlyTheFilesThatOverlapAreSortedAndEachPlaceApart() throws IOException {
    appendInRow(0, 1, 4, 5, 9);
    List<DataFile> tangled = new ArrayList<>(points.append(table, 3, FULL, 200_000, 400_000));
    tangled.addAll(points.append(table, 2, FULL, 600_000, 900_000));

    assertThat(picked(sort("x"))).isEqualTo(names(tangled));
    assertThat(sort("x").build().plan().explain())
        .extracting(FileDecision::reason)
        .containsOnly(
            "it is not part of a sorted run", "its bounds show that it is well clustered");
    assertThat(sort("x").build().plan().groups()).hasSize(2);
    settle(sort("x"));
  }

  @Test
  void anotherWritersSortedFilesStayWhenNewDataCoversThem() throws IOException {
    appendInRow(0, 1, 2, 3, 4, 5);
    List<DataFile> added = points.scatter(table, 1, FULL);

    assertThat(picked(sort("x"))).isEqualTo(names(added));
    settle(sort("x"));
  }

  @Test
  void staggeredFilesAreAllSorted() throws IOException {
    for (int i = 0; i < 6; i++) {
      points.append(table, 1, FULL, i * 1000, i * 1000 + 1500);
    }

    assertThat(picked(sort("x"))).hasSize(6);
  }

  @Test
  void aGridIsClusteredForACurveButStripesAreNot() throws IOException {
    appendInRow(0, 1, 2, 3, 4, 5);
    assertThat(picked(sort("hilbert(x, y)"))).hasSize(6);
    table.newDelete().deleteFromRowFilter(Expressions.alwaysTrue()).commit();
    for (int cell = 0; cell < 9; cell++) {
      int x = cell / 3 * 1000;
      int y = cell % 3 * 1000;
      Fixtures.append(
          table, List.of(Fixtures.write(table, points.rows(2 * FULL, x, x + 1000, y, y + 1000))));
    }
    List<DataFile> added = points.scatter(table, 1, FULL);

    assertThat(picked(sort("hilbert(x, y)"))).isEqualTo(names(added));
  }

  @Test
  void aLaterKeyDecidesWhereTheFirstHasOneValue() throws IOException {
    appendInRow(0, 1, 2);

    assertThat(picked(sort("kind, x"))).isEmpty();
    assertThat(picked(sort("kind, y"))).hasSize(3);
  }

  @Test
  void aFileAloneIsSortedUnlessItSaysThatItIs() throws IOException {
    table.replaceSortOrder().asc("x").asc("y").commit();
    DataFile file = Fixtures.write(table, points.rows(FULL, 0, SIDE));
    Fixtures.append(table, List.of(file));
    assertThat(picked(sort("x"))).hasSize(1);

    DataFile claiming =
        DataFiles.builder(table.spec()).copy(file).withSortOrder(table.sortOrder()).build();
    table.newDelete().deleteFile(file).commit();
    Fixtures.append(table, List.of(claiming));
    assertThat(picked(sort("x"))).isEmpty();
    assertThat(picked(sort("x desc"))).hasSize(1);
  }

  @Test
  void filesWithoutBoundsAreSortedOnce() throws IOException {
    table.updateProperties().set(TableProperties.DEFAULT_WRITE_METRICS_MODE, "none").commit();
    appendInRow(0, 1, 2);

    assertThat(settle(sort("x")).before().files()).isEqualTo(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"x", "hilbert(x, y)"})
  void newDataMakesRunsThatAreMergedOnceTheyLieTooDeep(String order) throws IOException {
    points.scatter(table, 20, FULL);
    settle(sort(order));
    List<String> base = names(Fixtures.files(table));

    List<Long> rewritten = new ArrayList<>();
    for (int round = 0; round < 4; round++) {
      points.scatter(table, 1, FULL / 2);
      rewritten.add(settle(sort(order).option("max-overlap-depth", "3")).before().rows());
    }

    assertThat(rewritten).containsExactly(1000L, 1000L, 3000L, 1000L);
    assertThat(names(Fixtures.files(table))).containsAll(base);
    assertThat(settle(sort(order).option("max-overlap-depth", "1")).before().rows())
        .isEqualTo(22L * FULL);
  }

  @Test
  void aMergeLeavesTheFilesThatNewDataDoesNotReach() throws IOException {
    points.scatter(table, 10, FULL);
    settle(sort("x"));
    points.append(table, 1, 100, 500_000, 510_000);

    CompactionResult merge = settle(sort("x").option("max-overlap-depth", "1"));

    assertThat(merge.before().files()).isBetween(2L, 3L);
  }

  @Test
  void runsThatDoNotOverlapAreMergedOnlyForTheirSize() throws IOException {
    List<Long> rewritten = new ArrayList<>();
    for (int hour = 0; hour < 5; hour++) {
      points.append(table, 1, 100, hour * 1000, hour * 1000 + 1000);
      rewritten.add(settle(sort("x").option("max-overlap-depth", "1")).before().files());
    }

    assertThat(rewritten).containsExactly(1L, 1L, 1L, 1L, 5L);
  }

  @Test
  void aNewTargetSizeOrManyDeletesRewriteSortedFiles() throws IOException {
    points.scatter(table, 4, FULL);
    settle(sort("x"));
    List<DataFile> files = Fixtures.files(table);

    assertThat(picked(sort("x").option("target-file-size-bytes", "1000000")))
        .isEqualTo(names(files));
    Fixtures.deletePosition(table, files.get(1), 0);
    assertThat(picked(sort("x"))).isEmpty();
    assertThat(picked(sort("x").option("delete-file-threshold", "1")))
        .contains(files.get(1).location());
  }

  @Test
  void groupLimitsAreKeptAndASecondRunStillDoesNothing() throws IOException {
    points.scatter(table, 12, 300);

    CompactionResult result = settle(sort("x").option("max-file-group-input-files", "2"));

    assertThat(result.after().files()).isEqualTo(6);
  }

  @Test
  void aSecondRunDoesNothingWhateverArrives() throws IOException {
    Random random = new Random(5);
    for (int round = 0; round < 15; round++) {
      for (int file = random.nextInt(3); file >= 0; file--) {
        int from = random.nextInt(SIDE);
        int width = 1 + random.nextInt(1 << random.nextInt(1, 21));
        points.append(table, 1, random.nextBoolean() ? FULL : 50, from, from + width);
      }
      settle(sort("x, y").option("max-overlap-depth", "" + random.nextInt(1, 5)));
    }
  }

  @Test
  void boundsThatAreNoTextCountAsUnknown() throws IOException {
    DataFile file = Fixtures.write(table, points.rows(10, 0, SIDE));
    Map<Integer, ByteBuffer> cutShort = Map.of(4, ByteBuffer.wrap(new byte[] {(byte) 0xC3}));
    Metrics metrics = new Metrics(10L, null, null, null, null, cutShort, cutShort);
    Fixtures.append(
        table, List.of(DataFiles.builder(table.spec()).copy(file).withMetrics(metrics).build()));

    assertThat(settle(sort("kind")).before().files()).isEqualTo(1);
  }

  @Test
  void eachPartitionHasRunsOfItsOwn() throws IOException {
    table.updateSpec().addField(Expressions.truncate("x", SIDE / 2)).commit();
    points.append(table, 3, FULL, 0, SIDE / 2);
    points.append(table, 3, FULL, SIDE / 2, SIDE);
    table.updateSchema().updateColumn("x", Types.LongType.get()).commit();
    TableCompaction.Builder job = sort("truncate(500000, x), y").option("max-overlap-depth", "1");

    assertThat(settle(job.where("x < 500000")).before().files()).isEqualTo(3);
    assertThat(
            settle(sort("truncate(500000, x), y").option("max-overlap-depth", "1"))
                .before()
                .files())
        .isEqualTo(3);
  }

  @Test
  void aLimitOnFilesNeverCutsAMergeShort() throws IOException {
    points.scatter(table, 8, FULL);
    settle(sort("x"));
    List<String> base = names(Fixtures.files(table));
    TableCompaction.Builder limited =
        sort("x").option("max-overlap-depth", "1").option("max-files-to-rewrite", "4");

    for (long files = 1; files <= 2; files++) {
      points.scatter(table, 1, 100);
      assertThat(settle(limited).before().files()).isEqualTo(files);
    }

    assertThat(names(Fixtures.files(table))).containsAll(base);
  }
}
