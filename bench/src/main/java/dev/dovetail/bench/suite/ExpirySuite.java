package dev.dovetail.bench.suite;

import dev.dovetail.bench.peer.SparkPeer;
import dev.dovetail.bench.report.BarChart;
import dev.dovetail.bench.report.Figures;
import dev.dovetail.bench.report.MarkdownTable;
import dev.dovetail.bench.report.Section;
import dev.dovetail.bench.result.Results;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Setting one column to null, beside Spark's {@code UPDATE}. */
record ExpirySuite(Preset preset) implements Suite {
  private static final String NAME = "expiry";
  private static final String COLUMN = "ss_net_profit";

  /** The sales run from 1998 through 2002, and this is the middle of 2000. */
  private static final String OLDER_HALF = "ss_sold_date_sk < 2451727";

  @Override
  public String name() {
    return NAME;
  }

  private List<Workload> workloads() {
    Workload large = Workload.storeSales(preset, true, 1, "snappy");
    return List.of(
        large.expiring("all-rows", new Expiry(COLUMN, "true")),
        large.expiring("older-half", new Expiry(COLUMN, OLDER_HALF)));
  }

  @Override
  public List<Cell> cells() {
    return workloads().stream().flatMap(work -> cells(work).stream()).toList();
  }

  private static List<Cell> cells(Workload work) {
    Map<String, String> options = Objects.requireNonNull(work.expiry()).options();
    return List.of(
        Cell.ofPeer(NAME, work, SparkPeer.NAME).withOptions(options),
        Cell.ofAuto(NAME, work).withOptions(options));
  }

  @Override
  public Section summarize(Results results) {
    MarkdownTable table = new MarkdownTable(List.of("Rows", "spark", "auto"));
    for (Workload work : workloads()) {
      List<String> row = new ArrayList<>(List.of(work.name()));
      cells(work).forEach(cell -> row.add(results.show(cell.id(), Figures::timeAndSpeedUp)));
      table.add(row);
    }
    return new Section(
        "Column expiry",
        "Large Snappy V1 files of store_sales, in which "
            + COLUMN
            + " becomes null: in all rows, or where "
            + OLDER_HALF
            + ". Spark runs a copy-on-write UPDATE with its default settings.",
        table,
        BarChart.ofSpeedUps("Expiring a column: times faster than Spark", results.ofSuite(NAME)));
  }
}
