package dev.dovetail.bench.suite;

import dev.dovetail.bench.peer.DovetailPeer;
import dev.dovetail.bench.peer.SparkPeer;
import dev.dovetail.bench.report.BarChart;
import dev.dovetail.bench.report.Figures;
import dev.dovetail.bench.report.MarkdownTable;
import dev.dovetail.bench.report.Section;
import dev.dovetail.bench.result.Measured;
import dev.dovetail.bench.result.Results;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What each codec and writer version makes of the same Snappy V1 files. */
record StorageSuite(Preset preset) implements Suite {
  private static final String NAME = "storage";

  private record Format(String codec, int version, boolean smallest, String published) {
    String title() {
      return codec + " V" + version + (smallest ? ", --encoding smallest" : "");
    }
  }

  private static final List<Format> FORMATS =
      List.of(
          new Format("snappy", 1, false, "1"),
          new Format("snappy", 2, false, "0.76"),
          new Format("zstd", 1, false, "0.76"),
          new Format("zstd", 2, false, "0.72"),
          new Format("zstd", 2, true, ""));

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<Cell> cells() {
    return FORMATS.stream().map(this::cell).toList();
  }

  private Cell cell(Format format) {
    Workload source = Workload.storeSales(preset, true, 1, format.codec());
    return new Cell(
        NAME,
        new Workload(
            "to-v" + format.version() + "-" + format.codec(),
            source.input(),
            format.codec(),
            format.version(),
            source.rowGroupSize()),
        format.smallest() ? "smallest" : "auto",
        DovetailPeer.NAME,
        format.smallest() ? Map.of(DovetailPeer.SMALLEST, "true") : Map.of(),
        null,
        sparkCell(1, format.codec()));
  }

  private String sparkCell(int version, String codec) {
    return Cell.id(
        MatrixSuite.NAME, Workload.storeSales(preset, true, version, codec), SparkPeer.NAME);
  }

  @Override
  public Section summarize(Results results) {
    MarkdownTable table =
        new MarkdownTable(List.of("Output", "Dovetail", "Spark", "Published", "Dovetail's time"));
    List<BarChart.Bar> bars = new ArrayList<>();
    for (Format format : FORMATS) {
      String id = cell(format).id();
      Optional<Measured> ours = results.measured(id);
      ours.ifPresent(it -> bars.add(new BarChart.Bar(format.title(), it.sizeRatio(), true)));
      String spark =
          ours.filter(it -> !format.smallest())
              .map(
                  it ->
                      results.show(
                          sparkCell(format.version(), format.codec()),
                          theirs -> Figures.share(theirs.output().sizeAgainst(it.input()))))
              .orElse("");
      table.add(
          List.of(
              format.title(),
              results.show(id, it -> Figures.share(it.sizeRatio())),
              spark,
              format.published(),
              results.show(id, it -> Figures.seconds(it.timing().seconds()))));
    }
    return new Section(
        "Storage",
        "Size against the large Snappy V1 files, which Dovetail converts. Spark's sizes are those of"
            + " its outputs in the matrix, and its V1 times there are the baseline.",
        table,
        new BarChart("store_sales: size against Snappy V1", Figures::share, bars));
  }
}
