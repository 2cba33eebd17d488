package dev.dovetail.bench.result;

import dev.dovetail.bench.report.Figures;
import dev.dovetail.bench.suite.Cell;
import dev.dovetail.bench.suite.Preset;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Holds Dovetail's cells against an older run's. Times count only as ratios to the baseline of
 * their own run, so a machine that is slower all round is no regression.
 */
public final class Comparison {
  /** Sizes do not vary from run to run, apart from where row groups are cut. */
  private static final double SIZE_TOLERANCE = 0.02;

  private final Results old;
  private final double tolerance;

  /** The tolerance is the share by which a ratio may fall, on top of the runs' own spread. */
  public Comparison(Results old, double tolerance) {
    this.old = old;
    this.tolerance = tolerance;
  }

  /** Refuses, before it starts, a run whose times this could not judge. */
  public void requireComparable(Preset preset, List<Cell> cells) {
    Preset before = old.conditions().preset();
    if (before.rows() != preset.rows() || before.threads() != preset.threads()) {
      throw new IllegalArgumentException(
          "the older run had %s rows and %s threads; ratios depend on both, so use --rows and --threads to match"
              .formatted(before.rows(), before.threads()));
    }
    Set<String> ids = cells.stream().map(Cell::id).collect(Collectors.toSet());
    if (old.cells().stream()
        .noneMatch(
            cell ->
                cell.dovetail()
                    && !cell.id().equals(cell.baseline())
                    && ids.containsAll(List.of(cell.id(), cell.baseline()))
                    && old.measured(cell.id()).map(Measured::speedUp).isPresent())) {
      throw new IllegalArgumentException(
          "nothing to compare: both runs need one of Dovetail's cells along with its baseline");
    }
  }

  /** A line for each regression. */
  public List<String> regressions(Results current) {
    List<String> found = new ArrayList<>();
    for (CellResult cell : current.cells()) {
      Measured before = old.measured(cell.id()).orElse(null);
      Measured now = cell.measured();
      if (!cell.dovetail() || before == null) {
        continue;
      }
      if (now == null) {
        found.add(cell.id() + ": passed before, and " + cell.status().label() + " now");
        continue;
      }
      if (now.sizeRatio() > before.sizeRatio() * (1 + SIZE_TOLERANCE)) {
        found.add(
            "%s: the output grew from %s to %s of the input"
                .formatted(
                    cell.id(), Figures.share(before.sizeRatio()), Figures.share(now.sizeRatio())));
      }
      double allowed = 1 + tolerance + Math.hypot(noise(old, cell), noise(current, cell));
      if (before.speedUp() != null
          && now.speedUp() != null
          && before.speedUp() > now.speedUp() * allowed) {
        found.add(
            "%s: fell from %s to %s its baseline's speed"
                .formatted(
                    cell.id(), Figures.times(before.speedUp()), Figures.times(now.speedUp())));
      }
    }
    return found;
  }

  /** A ratio is as uncertain as both of its times. A median lies within half of their spread. */
  private static double noise(Results run, CellResult cell) {
    return Math.hypot(spread(run, cell.id()), spread(run, cell.baseline())) / 2;
  }

  private static double spread(Results run, String id) {
    return run.measured(id).map(it -> it.timing().spread()).orElse(0.0);
  }
}
