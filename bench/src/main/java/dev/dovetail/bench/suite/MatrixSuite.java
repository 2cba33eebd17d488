package dev.dovetail.bench.suite;

import dev.dovetail.bench.peer.DuckDbPeer;
import dev.dovetail.bench.peer.IcebergDataPeer;
import dev.dovetail.bench.peer.ParquetRewriterPeer;
import dev.dovetail.bench.peer.SparkPeer;
import dev.dovetail.bench.report.BarChart;
import dev.dovetail.bench.report.Figures;
import dev.dovetail.bench.report.MarkdownTable;
import dev.dovetail.bench.report.Section;
import dev.dovetail.bench.result.Results;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The published comparison on store_sales, with more peers. */
record MatrixSuite(Preset preset, Guests guests) implements Suite {
  static final String NAME = "matrix";

  /** The published row-group ratios are the talk's seconds for Spark over those for the tier. */
  private record Variant(String title, int version, String codec, double publishedRowGroup) {}

  private static final List<Variant> VARIANTS =
      List.of(
          new Variant("V1", 1, "snappy", 19 / 0.9),
          new Variant("V2", 2, "snappy", 20.4 / 0.8),
          new Variant("V1 to zstd", 1, "zstd", 25.1 / 4),
          new Variant("V2 to zstd", 2, "zstd", 23.3 / 3.2));

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<Cell> cells() {
    return VARIANTS.stream()
        .flatMap(variant -> Stream.concat(cells(variant, true), cells(variant, false)))
        .toList();
  }

  private Stream<Cell> cells(Variant variant, boolean large) {
    Workload work = workload(variant, large);
    List<Cell> cells = new ArrayList<>(List.of(Cell.ofPeer(NAME, work, SparkPeer.NAME)));
    if (large) {
      cells.add(Cell.ofTier(NAME, work, "rowgroup"));
    } else {
      cells.add(Cell.ofTier(NAME, work, "page"));
      cells.add(Cell.ofTier(NAME, work, "row"));
      cells.add(Cell.ofAuto(NAME, work));
      cells.add(Cell.ofPeer(NAME, work, DuckDbPeer.NAME));
    }
    // On small files one variant shows enough: the one peer is slow, and the other merges nothing.
    boolean first = variant.equals(VARIANTS.get(0));
    if (large || first) {
      cells.add(Cell.ofPeer(NAME, work, ParquetRewriterPeer.NAME));
    }
    if (!large && first) {
      cells.add(Cell.ofPeer(NAME, work, IcebergDataPeer.NAME));
    }
    cells.addAll(guests.cells(NAME, work));
    return cells.stream();
  }

  private Workload workload(Variant variant, boolean large) {
    return Workload.storeSales(preset, large, variant.version(), variant.codec());
  }

  @Override
  public Section summarize(Results results) {
    List<String> header = new ArrayList<>(List.of("Files", "Contender"));
    VARIANTS.forEach(variant -> header.add(variant.title()));
    header.add("Published");
    MarkdownTable table = new MarkdownTable(header);
    for (boolean large : List.of(true, false)) {
      for (Cell cell : cells(VARIANTS.get(0), large).toList()) {
        List<String> row = new ArrayList<>(List.of(large ? "large" : "small", cell.contender()));
        for (Variant variant : VARIANTS) {
          String id = Cell.id(NAME, workload(variant, large), cell.contender());
          row.add(results.show(id, Figures::timeAndSpeedUp));
        }
        row.add(published(cell.contender()));
        table.add(row);
      }
    }
    Workload large = workload(VARIANTS.get(0), true);
    return new Section(
        "The published matrix",
        String.format(
            Locale.ROOT,
            """
            Seconds, and how many times faster than Spark on the same files. The input is %,d rows \
            of store_sales in Snappy. The row-group cells get %d large files and the other tiers %d \
            small ones; output row groups are %s. The published ratios are from Xianyang Liu's \
            talk on data optimization for Iceberg, for 10 million rows on unknown hardware. Its \
            bars are not labelled, so the row-group ratios' order is inferred.""",
            preset.rows(),
            large.input().files(),
            workload(VARIANTS.get(0), false).input().files(),
            Figures.mebibytes(large.rowGroupSize())),
        table,
        BarChart.ofSpeedUps("store_sales: times faster than Spark", results.ofSuite(NAME)));
  }

  private static String published(String contender) {
    return switch (contender) {
      case "rowgroup" ->
          VARIANTS.stream()
              .map(variant -> Figures.times(variant.publishedRowGroup()))
              .collect(Collectors.joining(", "));
      case "page" -> "3–4x";
      case "row" -> "1.5–2x";
      case "auto" -> "4.3x, on a workload that is not stated";
      default -> "";
    };
  }
}
