package dev.dovetail.bench.suite;

import dev.dovetail.bench.data.Dataset;
import dev.dovetail.bench.peer.DuckDbPeer;
import dev.dovetail.bench.peer.SparkPeer;
import dev.dovetail.bench.report.BarChart;
import dev.dovetail.bench.report.MarkdownTable;
import dev.dovetail.bench.report.Section;
import dev.dovetail.bench.result.Results;
import java.util.ArrayList;
import java.util.List;

/** Data that is unlike store_sales, which is flat and all numbers. */
record ShapesSuite(Preset preset, Guests guests) implements Suite {
  private static final String NAME = "shapes";

  @Override
  public String name() {
    return NAME;
  }

  private List<Workload> workloads() {
    return List.of(
        workload(Dataset.Kind.TEXT, preset.rows() / 10, 10_000),
        workload(Dataset.Kind.NESTED, preset.rows() / 5, 20_000),
        workload(Dataset.Kind.WIDE, preset.rows() / 400, 1000));
  }

  private static Workload workload(Dataset.Kind kind, long rows, int rowsAFile) {
    int files = (int) Math.max(4, rows / rowsAFile);
    return new Workload(
        kind.label(), new Dataset(kind, rows, files, 1), "snappy", 1, Workload.ROW_GROUP_SIZE);
  }

  @Override
  public List<Cell> cells() {
    return workloads().stream().flatMap(work -> cells(work).stream()).toList();
  }

  private List<Cell> cells(Workload work) {
    List<Cell> cells = new ArrayList<>();
    cells.add(Cell.ofPeer(NAME, work, SparkPeer.NAME));
    cells.add(Cell.ofAuto(NAME, work));
    cells.add(Cell.ofTier(NAME, work, "row"));
    cells.add(Cell.ofPeer(NAME, work, DuckDbPeer.NAME));
    cells.addAll(guests.cells(NAME, work));
    return cells;
  }

  @Override
  public Section summarize(Results results) {
    MarkdownTable table = WorkloadTable.of("Data", workloads(), this::cells, results);
    return new Section(
        "Text, nested and wide data",
        "Merging small Snappy V1 files of posts (six string columns), of orders (a struct, a map and"
            + " lists in lists), and of 1,000 columns.",
        table,
        BarChart.ofSpeedUps("Other data: times faster than Spark", results.ofSuite(NAME)));
  }
}
