package dev.dovetail.bench.suite;

import dev.dovetail.bench.peer.DuckDbPeer;
import dev.dovetail.bench.peer.Job;
import dev.dovetail.bench.peer.SparkPeer;
import dev.dovetail.bench.report.BarChart;
import dev.dovetail.bench.report.Figures;
import dev.dovetail.bench.report.MarkdownTable;
import dev.dovetail.bench.report.Section;
import dev.dovetail.bench.result.Results;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A sort by one key, and along a Hilbert curve through two. */
record SortingSuite(Preset preset) implements Suite {
  private static final String NAME = "sorting";

  /** DuckDB has no curve without an extension. */
  private record Order(String name, String text, List<String> peers) {}

  private static final List<Order> ORDERS =
      List.of(
          new Order("key", "ss_item_sk", List.of(SparkPeer.NAME, DuckDbPeer.NAME)),
          new Order("hilbert", "hilbert(ss_item_sk, ss_customer_sk)", List.of(SparkPeer.NAME)));

  @Override
  public String name() {
    return NAME;
  }

  private Workload workload(Order order) {
    Workload small = Workload.storeSales(preset, false, 1, "zstd");
    return new Workload(order.name(), small.input(), small.codec(), 1, small.rowGroupSize());
  }

  @Override
  public List<Cell> cells() {
    List<Cell> cells = new ArrayList<>();
    for (Order order : ORDERS) {
      Workload work = workload(order);
      Stream.concat(
              order.peers().stream().map(peer -> Cell.ofPeer(NAME, work, peer)),
              Stream.of(Cell.ofAuto(NAME, work)))
          .forEach(cell -> cells.add(cell.withOptions(Map.of(Job.SORT_ORDER, order.text()))));
    }
    return cells;
  }

  @Override
  public Section summarize(Results results) {
    List<String> contenders = List.of(SparkPeer.NAME, DuckDbPeer.NAME, "auto");
    List<String> header = new ArrayList<>(List.of("Order"));
    header.addAll(contenders);
    MarkdownTable table = new MarkdownTable(header);
    for (Order order : ORDERS) {
      List<String> row = new ArrayList<>(List.of(order.text()));
      for (String contender : contenders) {
        row.add(results.show(Cell.id(NAME, workload(order), contender), Figures::timeAndSpeedUp));
      }
      table.add(row);
    }
    return new Section(
        "Sorting",
        "Small Snappy V1 files of store_sales, sorted into zstd. DuckDB checks the order of each"
            + " output.",
        table,
        BarChart.ofSpeedUps("Sorting: times faster than Spark", results.ofSuite(NAME)));
  }
}
