package dev.dovetail.bench.suite;

import dev.dovetail.bench.report.Figures;
import dev.dovetail.bench.report.MarkdownTable;
import dev.dovetail.bench.result.Results;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** A table with a row for each workload, and a column of times for each contender. */
final class WorkloadTable {
  private WorkloadTable() {}

  /** Every workload must have the contenders of the first, in the same order. */
  static MarkdownTable of(
      String heading,
      List<Workload> workloads,
      Function<Workload, List<Cell>> cells,
      Results results) {
    List<String> header = new ArrayList<>(List.of(heading, "Rows", "Files"));
    cells.apply(workloads.get(0)).forEach(cell -> header.add(cell.contender()));
    MarkdownTable table = new MarkdownTable(header);
    for (Workload work : workloads) {
      List<String> row =
          new ArrayList<>(
              List.of(work.name(), "" + work.input().rows(), "" + work.input().files()));
      cells.apply(work).forEach(cell -> row.add(results.show(cell.id(), Figures::timeAndSpeedUp)));
      table.add(row);
    }
    return table;
  }
}
