package dev.dovetail.bench.suite;

import dev.dovetail.bench.data.Dataset;
import dev.dovetail.bench.data.Deletes;
import dev.dovetail.bench.peer.SparkPeer;
import dev.dovetail.bench.report.BarChart;
import dev.dovetail.bench.report.MarkdownTable;
import dev.dovetail.bench.report.Section;
import dev.dovetail.bench.result.Results;
import java.util.List;

/** Merge-on-read tables, whose deletes the rewrite has to apply. */
record DeletesSuite(Preset preset) implements Suite {
  private static final String NAME = "deletes";
  private static final int UPSERT_COMMITS = 200;

  @Override
  public String name() {
    return NAME;
  }

  private List<Workload> workloads() {
    Workload small = Workload.storeSales(preset, false, 1, "snappy");
    // Spark reads each commit's deletes again for every earlier file, so it gets fewer rows.
    long commits = Math.max(8, UPSERT_COMMITS * preset.rows() / Preset.FULL_ROWS);
    Dataset upserts = new Dataset(Dataset.Kind.STORE_SALES, preset.rows() / 10, (int) commits, 1);
    return List.of(
        with("none", small.input(), Deletes.NONE, small),
        with("one-file-in-ten", small.input(), Deletes.ONE_FILE_IN_TEN, small),
        with("scattered", small.input(), Deletes.SCATTERED, small),
        with("upsert", upserts, Deletes.UPSERT, small));
  }

  private static Workload with(String name, Dataset input, Deletes deletes, Workload like) {
    return new Workload(name, input, like.codec(), 1, like.rowGroupSize(), deletes, null);
  }

  @Override
  public List<Cell> cells() {
    return workloads().stream().flatMap(work -> cells(work).stream()).toList();
  }

  private static List<Cell> cells(Workload work) {
    return List.of(Cell.ofPeer(NAME, work, SparkPeer.NAME), Cell.ofAuto(NAME, work));
  }

  @Override
  public Section summarize(Results results) {
    MarkdownTable table = WorkloadTable.of("Deletes", workloads(), DeletesSuite::cells, results);
    return new Section(
        "Deletes",
        "Small Snappy V1 files of store_sales. Position deletes take 1% of the rows of every tenth"
            + " file, or of every file. The upsert table has a commit for each file, with equality"
            + " deletes on two columns for the file's own keys and for 5% of the rows in all.",
        table,
        BarChart.ofSpeedUps("Tables with deletes: times faster than Spark", results.ofSuite(NAME)));
  }
}
