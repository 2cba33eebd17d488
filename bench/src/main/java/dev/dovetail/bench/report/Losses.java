package dev.dovetail.bench.report;

import dev.dovetail.bench.result.CellResult;
import dev.dovetail.bench.result.Measured;
import dev.dovetail.bench.result.Results;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The cases in which a peer beats Dovetail on the same workload. */
final class Losses {
  static final String RULE =
      "Listed are all of Dovetail's cells that are slower than a peer. For its fastest cell of a"
          + " workload, so are an output over 2% larger, a scan over 25% slower, and over 25% more"
          + " memory.";
  private static final double SIZE_MARGIN = 1.02;
  private static final double NOISY_MARGIN = 1.25;

  private Losses() {}

  /** Rows of our cell, the peer, and what is worse. */
  static List<List<String>> of(Results results) {
    List<List<String>> rows = new ArrayList<>();
    List<CellResult> passed = results.cells().stream().filter(it -> it.measured() != null).toList();
    for (CellResult ours : passed.stream().filter(CellResult::dovetail).toList()) {
      List<CellResult> rivals =
          passed.stream()
              .filter(
                  it -> it.suite().equals(ours.suite()) && it.workload().equals(ours.workload()))
              .toList();
      boolean fastest =
          rivals.stream().noneMatch(it -> it.dovetail() && seconds(it) < seconds(ours));
      for (CellResult peer : rivals) {
        List<String> worse = worse(measured(ours), measured(peer), fastest);
        if (!peer.dovetail() && !worse.isEmpty()) {
          rows.add(List.of(ours.id(), peer.contender(), String.join("; ", worse)));
        }
      }
    }
    return rows;
  }

  private static List<String> worse(Measured ours, Measured theirs, boolean inAllRespects) {
    List<String> worse = new ArrayList<>();
    note(worse, "time", ours.timing().seconds() / theirs.timing().seconds(), 1);
    if (inAllRespects) {
      note(worse, "size", ours.output().sizeAgainst(theirs.output()), SIZE_MARGIN);
      note(
          worse, "scan", ours.output().scanSeconds() / theirs.output().scanSeconds(), NOISY_MARGIN);
      Long ourMemory = ours.timing().peakMemory();
      Long theirMemory = theirs.timing().peakMemory();
      if (ourMemory != null && theirMemory != null) {
        note(worse, "memory", (double) ourMemory / theirMemory, NOISY_MARGIN);
      }
    }
    return worse;
  }

  private static void note(List<String> worse, String respect, double ratio, double margin) {
    if (ratio > margin) {
      worse.add(respect + " +" + Figures.percent(ratio - 1));
    }
  }

  private static Measured measured(CellResult cell) {
    return Objects.requireNonNull(cell.measured());
  }

  private static double seconds(CellResult cell) {
    return measured(cell).timing().seconds();
  }
}
