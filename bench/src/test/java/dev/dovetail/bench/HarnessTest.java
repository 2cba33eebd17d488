package dev.dovetail.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.bench.peer.SlowStoragePeer;
import dev.dovetail.bench.result.CellResult.Status;
import dev.dovetail.bench.result.Measured;
import dev.dovetail.bench.result.Results;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command on tiny data, with every suite and peer. */
class HarnessTest {
  @TempDir static Path cache;
  @TempDir Path folder;

  private final StringWriter errors = new StringWriter();

  private int bench(String... args) {
    return BenchCommand.commandLine()
        .setOut(new PrintWriter(new StringWriter()))
        .setErr(new PrintWriter(errors))
        .execute(args);
  }

  private int runCells(String... patterns) {
    List<String> args =
        new ArrayList<>(List.of("--quick", "--rows=20000", "--seconds=0.001", "--threads=2"));
    args.addAll(List.of("--cache=" + cache, "--scratch=" + scratch(), "--output=" + output()));
    Stream.of(patterns).forEach(pattern -> args.add("--only=" + pattern));
    return bench(args.toArray(String[]::new));
  }

  private Path scratch() {
    return folder.resolve("it's scratch");
  }

  private Path output() {
    return folder.resolve("out");
  }

  @Test
  void timesChecksAndReportsEverySuiteAndPeer() throws IOException {
    int status =
        runCells(
            "small-v1-snappy/(spark|page|row|auto|guest|duckdb|parquet-rewriter|iceberg-data|copying)",
            "large-v2-zstd/(rowgroup|guest)",
            "smallest",
            "prefetch",
            "shapes/.*/auto",
            "sorting/.*/(auto|duckdb)",
            "deletes/(scattered|upsert)/auto");

    assertThat(status).as(errors.toString()).isZero();
    Results results = Results.read(output().resolve("results.json"));
    assertThat(results.pending()).isEmpty();
    assertThat(results.cells())
        .hasSize(22)
        .filteredOn(cell -> cell.status() != Status.PASSED)
        .singleElement()
        .satisfies(
            cell -> {
              assertThat(cell.id()).isEqualTo("matrix/small-v1-snappy/guest");
              assertThat(cell.problem()).contains("guests do not merge");
            });

    Measured page = results.measured("matrix/small-v1-snappy/page").orElseThrow();
    Measured spark = results.measured("matrix/small-v1-snappy/spark").orElseThrow();
    assertThat(page.speedUp()).isEqualTo(spark.timing().seconds() / page.timing().seconds());
    assertThat(page.input().rowGroups()).isEqualTo(16);
    assertThat(page.output().rowGroups()).isLessThan(8);
    assertThat(results.measured("matrix/small-v1-snappy/copying").orElseThrow().sizeRatio())
        .isOne();
    assertThat(results.measured("matrix/large-v2-zstd/guest").orElseThrow().notes().bytesByTier())
        .containsOnlyKeys("guest");
    assertThat(requests(results, "off")).isGreaterThan(2 * 2000);
    assertThat(requests(results, "on")).isLessThan(20);

    String report = Files.readString(output().resolve("report.md"));
    assertThat(report).contains("cp \\| 1.0").doesNotContain(folder.toString(), "incomplete");
    for (String chart : List.of("matrix.png", "storage.png", "prefetch.png")) {
      assertThat(report).contains("(" + chart + ")");
      assertThat(ImageIO.read(output().resolve(chart).toFile())).isNotNull();
    }
    assertThat(scratch()).isEmptyDirectory();
  }

  private static long requests(Results results, String prefetch) {
    Measured cell = results.measured("prefetch/wide/" + prefetch).orElseThrow();
    return cell.notes().counters().get(SlowStoragePeer.REQUESTS);
  }

  @Test
  void peersThatLoseRowsThrowOrDieFailTheirCellsAndTheRunGoesOn() throws IOException {
    assertThat(runCells("large-v1-snappy/lossy", "large-v1-.*/crashing")).isOne();

    Results results = Results.read(output().resolve("results.json"));
    assertThat(results.cells())
        .allMatch(cell -> cell.status() == Status.FAILED && cell.measured() == null);
    assertThat(errors.toString())
        .contains(
            "failed: matrix/large-v1-snappy/lossy: the output has 15000 rows instead of 20000",
            "failed: matrix/large-v1-snappy/crashing: the peer's JVM gave no answer",
            "failed: matrix/large-v1-zstd/crashing: java.io.IOException: no zstd here");
  }

  @Test
  void wrongUsageIsRefusedBeforeAnythingRuns() throws IOException {
    Path notes = Files.writeString(folder.resolve("notes.json"), "{}");

    assertThat(bench("--quick")).isEqualTo(2);
    assertThat(bench("-o", folder.toString())).isEqualTo(2);
    assertThat(bench("--only", "no-such-suite", "-o", output().toString())).isEqualTo(2);
    assertThat(bench("--compare", notes.toString(), "-o", output().toString())).isEqualTo(2);

    assertThat(errors.toString())
        .contains(
            "-o DIR",
            "not a new or empty folder",
            "no cell matches 'no-such-suite'",
            "not the results.json");
    assertThat(output()).doesNotExist();
  }
}
