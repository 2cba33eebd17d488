package dev.dovetail.bench.suite;

import dev.dovetail.bench.data.Dataset;
import dev.dovetail.bench.peer.SlowStoragePeer;
import dev.dovetail.bench.report.BarChart;
import dev.dovetail.bench.report.Figures;
import dev.dovetail.bench.report.MarkdownTable;
import dev.dovetail.bench.report.Section;
import dev.dovetail.bench.result.Results;
import java.util.List;
import java.util.Map;

/** Reading a row group's indexes in one request, against reading each on its own. */
record PrefetchSuite(Preset preset) implements Suite {
  private static final String NAME = "prefetch";
  private static final int FILES = 2;

  /** Whatever the preset: the engine reads a file much smaller than this whole, indexes and all. */
  private static final int ROWS_A_FILE = 5000;

  private static final Workload WORKLOAD =
      new Workload(
          "wide",
          new Dataset(Dataset.Kind.WIDE, (long) FILES * ROWS_A_FILE, FILES, 1),
          "snappy",
          1,
          Workload.ROW_GROUP_SIZE);

  @Override
  public String name() {
    return NAME;
  }

  /** 5 ms in the full preset, and less in smaller ones to keep them short. */
  private long latencyMillis() {
    return Math.max(1, Math.min(5, 5 * preset.rows() / Preset.FULL_ROWS));
  }

  @Override
  public List<Cell> cells() {
    return List.of(cell("off", false), cell("on", true));
  }

  private Cell cell(String contender, boolean prefetch) {
    return new Cell(
        NAME,
        WORKLOAD,
        contender,
        SlowStoragePeer.NAME,
        Map.of(
            SlowStoragePeer.PREFETCH, Boolean.toString(prefetch),
            SlowStoragePeer.LATENCY_MILLIS, Long.toString(latencyMillis())),
        new TierCheck("rowgroup"),
        Cell.id(NAME, WORKLOAD, "off"));
  }

  @Override
  public Section summarize(Results results) {
    MarkdownTable table =
        new MarkdownTable(List.of("Index prefetch", "Requests", "Time", "Published"));
    for (Cell cell : cells()) {
      table.add(
          List.of(
              cell.contender(),
              results.show(
                  cell.id(), it -> "" + it.notes().counters().get(SlowStoragePeer.REQUESTS)),
              results.show(cell.id(), Figures::timeAndSpeedUp),
              cell.id().equals(cell.baseline()) ? "" : "about 60x, on a production table"));
    }
    return new Section(
        "Index prefetch",
        "Copying %s row groups of 1,000 columns, with %s ms added to every read. The ratio grows with the latency."
            .formatted(FILES, latencyMillis()),
        table,
        BarChart.ofSpeedUps(
            "1,000 columns: times faster than without prefetch", results.ofSuite(NAME)));
  }
}
