package dev.dovetail.bench.result;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.bench.fork.Timing;
import dev.dovetail.bench.peer.Rewrite;
import dev.dovetail.bench.suite.Cell;
import dev.dovetail.bench.suite.Guests;
import dev.dovetail.bench.suite.Preset;
import dev.dovetail.bench.suite.Suite;
import java.util.List;
import org.junit.jupiter.api.Test;

class ComparisonTest {
  private static final String SPARK = "matrix/small-v1-snappy/spark";
  private static final String PAGE = "matrix/small-v1-snappy/page";
  private static final Preset PRESET = new Preset(20_000, 4, 1, 2);

  private final Comparison comparison = new Comparison(run(20, 1, 0, 1000), 0.25);

  private static Results run(double sparkSeconds, double pageSeconds, double spread, long bytes) {
    return results(
        cell(SPARK, measured(sparkSeconds, 1, 0, 1000)),
        cell(PAGE, measured(pageSeconds, sparkSeconds / pageSeconds, spread, bytes)));
  }

  private static Results results(CellResult... cells) {
    return new Results(new Conditions("", "", "", PRESET), List.of(cells), List.of());
  }

  private static CellResult cell(String id, Measured measured) {
    CellResult.Status status =
        measured == null ? CellResult.Status.FAILED : CellResult.Status.PASSED;
    return new CellResult(id, "matrix", "", "", id.equals(PAGE), SPARK, status, null, measured);
  }

  private static Measured measured(double seconds, double speedUp, double spread, long bytes) {
    return new Measured(
        new Timing(seconds, spread, 5, seconds, null),
        speedUp,
        new FileStats(16, 16, 1000, 1),
        new FileStats(1, 1, bytes, 1),
        Rewrite.Notes.of(""));
  }

  @Test
  void aSlowerMachineIsNoRegression() {
    assertThat(comparison.regressions(run(60, 3, 0, 1000))).isEmpty();
  }

  @Test
  void aFasterMachineHidesNoRegression() {
    assertThat(comparison.regressions(run(10, 0.8, 0, 1000)))
        .containsExactly(PAGE + ": fell from 20x to 13x its baseline's speed");
  }

  @Test
  void theNoiseIsTheToleranceAndTheRunsOwnSpread() {
    assertThat(comparison.regressions(run(20, 1.2, 0, 1000))).isEmpty();
    assertThat(comparison.regressions(run(20, 1.4, 0, 1000))).hasSize(1);
    assertThat(comparison.regressions(run(20, 1.4, 0.4, 1000))).isEmpty();
  }

  @Test
  void aLargerOutputOrALostCellIsARegression() {
    assertThat(comparison.regressions(run(20, 1, 0, 1030)))
        .containsExactly(PAGE + ": the output grew from 1.000 to 1.030 of the input");
    assertThat(comparison.regressions(results(cell(PAGE, null))))
        .containsExactly(PAGE + ": passed before, and failed now");
  }

  @Test
  void aRunThatCouldNotFailIsRefused() {
    List<Cell> all = Suite.all(PRESET, new Guests(List.of(), List.of())).get(0).cells();
    List<Cell> withoutSpark = all.stream().filter(cell -> !cell.id().equals(SPARK)).toList();

    comparison.requireComparable(PRESET, all);
    assertThatThrownBy(() -> comparison.requireComparable(PRESET, withoutSpark))
        .hasMessageContaining("nothing to compare");
    assertThatThrownBy(() -> comparison.requireComparable(Preset.full(), all))
        .hasMessageContaining("20000 rows");
  }
}
