package dev.dovetail.bench.report;

import dev.dovetail.bench.fork.Timing;
import dev.dovetail.bench.result.CellResult;
import dev.dovetail.bench.result.Measured;
import dev.dovetail.bench.result.Results;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Every figure of every cell that passed. */
final class CellTable {
  private CellTable() {}

  static MarkdownTable of(Results results) {
    MarkdownTable table =
        new MarkdownTable(
            List.of(
                "Cell",
                "Time",
                "Runs",
                "Spread",
                "Processor",
                "Peak memory",
                "Size",
                "Of input",
                "Files",
                "Row groups",
                "Scan (of input)",
                "Tiers"));
    for (CellResult cell : results.cells()) {
      Measured it = cell.measured();
      if (it != null) {
        Timing timing = it.timing();
        table.add(
            List.of(
                cell.id(),
                Figures.timeAndSpeedUp(it),
                Long.toString(timing.runs()),
                timing.runs() > 1 ? Figures.percent(timing.spread()) : "",
                Figures.seconds(timing.cpuSeconds()),
                timing.peakMemory() == null ? "" : Figures.mebibytes(timing.peakMemory()),
                Figures.mebibytes(it.output().bytes()),
                Figures.share(it.sizeRatio()),
                Integer.toString(it.output().files()),
                Long.toString(it.output().rowGroups()),
                Figures.seconds(it.output().scanSeconds())
                    + " ("
                    + Figures.seconds(it.input().scanSeconds())
                    + ")",
                shares(it.notes().bytesByTier())));
      }
    }
    return table;
  }

  private static String shares(Map<String, Long> bytesByTier) {
    double all = bytesByTier.values().stream().mapToLong(Long::longValue).sum();
    return bytesByTier.entrySet().stream()
        .map(tier -> tier.getKey() + " " + Figures.percent(tier.getValue() / all))
        .collect(Collectors.joining(", "));
  }
}
