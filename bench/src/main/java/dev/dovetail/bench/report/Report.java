package dev.dovetail.bench.report;

import dev.dovetail.bench.result.Results;
import dev.dovetail.bench.suite.Suite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The files of the output folder. Each is replaced whole, so a run may be cut off at any time. */
public final class Report {
  private final Path folder;
  private final List<Suite> suites;

  public Report(Path folder, List<Suite> suites) {
    this.folder = folder;
    this.suites = suites;
  }

  /** Writes {@code results.json} and {@code report.md}. */
  public void writeText(Results results) throws IOException {
    replace("results.json", results.toJson());
    replace("report.md", markdown(results));
  }

  public void writeCharts(Results results) throws IOException {
    ChartPainter painter = new ChartPainter();
    for (Suite suite : suites) {
      BarChart chart = suite.summarize(results).chart();
      if (!chart.bars().isEmpty()) {
        painter.paint(chart, folder.resolve(chartFile(suite)));
      }
    }
  }

  private static String chartFile(Suite suite) {
    return suite.name() + ".png";
  }

  private void replace(String name, String content) throws IOException {
    Path partial = Files.writeString(folder.resolve("." + name), content);
    Files.move(partial, folder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
  }

  private String markdown(Results results) {
    List<String> blocks = new ArrayList<>(List.of("# Benchmark results", conditions(results)));
    if (!results.pending().isEmpty()) {
      blocks.add("The run is incomplete: " + results.pending().size() + " cells have yet to run.");
    }
    List<List<String>> problems =
        results.cells().stream()
            .filter(cell -> cell.problem() != null)
            .map(cell -> List.of(cell.id(), cell.status().label(), String.valueOf(cell.problem())))
            .toList();
    if (!problems.isEmpty()) {
      blocks.add("## Cells without a result");
      blocks.add(table(List.of("Cell", "Status", "Reason"), problems));
    }
    for (Suite suite : suites) {
      if (!results.ofSuite(suite.name()).isEmpty()) {
        Section section = suite.summarize(results);
        blocks.addAll(List.of("## " + section.title(), section.text(), section.table().toString()));
        if (Files.exists(folder.resolve(chartFile(suite)))) {
          blocks.add("![" + section.chart().title() + "](" + chartFile(suite) + ")");
        }
      }
    }
    List<List<String>> losses = Losses.of(results);
    blocks.addAll(
        List.of(
            "## Where Dovetail loses",
            Losses.RULE,
            losses.isEmpty()
                ? "This run has none."
                : table(List.of("Cell", "Peer", "Dovetail against the peer"), losses),
            "## Method",
            Method.of(results.conditions().preset()),
            "## All cells",
            CellTable.of(results).toString()));
    return blocks.stream().map(String::strip).collect(Collectors.joining("\n\n", "", "\n"));
  }

  private static String conditions(Results results) {
    String programs =
        results.cells().stream()
            .flatMap(cell -> Stream.ofNullable(cell.measured()))
            .map(it -> it.notes().version())
            .distinct()
            .collect(Collectors.joining(", "));
    return "```sh\n%s\n```\n\n- Machine: %s.\n- Programs: %s."
        .formatted(
            results.conditions().command(),
            MarkdownTable.escape(results.conditions().machine()),
            MarkdownTable.escape(programs));
  }

  private static String table(List<String> header, List<List<String>> rows) {
    MarkdownTable table = new MarkdownTable(header);
    rows.forEach(table::add);
    return table.toString();
  }
}
