package dev.dovetail.cli;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.inspect.Clustering;
import dev.dovetail.engine.inspect.ColumnSummary;
import dev.dovetail.engine.inspect.FileSummary;
import dev.dovetail.engine.inspect.Finding;
import dev.dovetail.engine.inspect.Inspection;
import dev.dovetail.format.meta.Encoding;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An inspection for people: the largest parts of each list, and the findings last. */
record InspectionText(Inspection inspection, Console console, boolean all) {
  private static final int BAR_WIDTH = 30;

  private record NumberedGroup(FileSummary file, int index, FileSummary.RowGroupSummary group) {}

  void print(@Nullable String fix) {
    printLayout();
    SkippedFiles.print(console, "Not data", inspection.skipped(), all);
    printFindings(fix);
  }

  void printLayout() {
    CompactionResult.Totals totals = inspection.totals();
    console.line(
        String.join(
            ", ",
            Text.count(totals.files(), "file"),
            Text.count(totals.rowGroups(), "row group"),
            Text.count(inspection.columns().size(), "column"),
            Text.count(totals.rows(), "row"),
            ByteSize.format(totals.bytes())));
    if (totals.files() > 0) {
      printParts(totals.bytes());
      printHistogram();
      printFiles();
      printRowGroups();
      printColumns();
      printClustering();
    }
  }

  private void printParts(long total) {
    Map<String, Long> parts = new LinkedHashMap<>();
    parts.put("pages", inspection.sum(FileSummary::pageBytes));
    parts.put("page indexes", inspection.sum(FileSummary::indexBytes));
    parts.put("bloom filters", inspection.sum(FileSummary::bloomFilterBytes));
    parts.put("footers", inspection.sum(FileSummary::footerBytes));
    console.line("");
    TextTable table = new TextTable("lrr");
    parts.forEach(
        (part, bytes) -> table.row(part, ByteSize.format(bytes), Text.percent(bytes, total)));
    table.print(console);
  }

  private void printHistogram() {
    List<Inspection.SizeBucket> buckets = inspection.histogram();
    long most = buckets.stream().mapToLong(Inspection.SizeBucket::files).max().orElseThrow();
    console.heading("Sizes");
    TextTable table = new TextTable("rrrrl").row("under", "row groups", "files", "in files");
    for (Inspection.SizeBucket bucket : buckets) {
      String bar = "#".repeat((int) ((bucket.files() * BAR_WIDTH + most - 1) / most));
      table.row(
          ByteSize.format(bucket.to()),
          Text.number(bucket.rowGroups()),
          Text.number(bucket.files()),
          ByteSize.format(bucket.fileBytes()),
          bar);
    }
    table.print(console);
  }

  private void printFiles() {
    console.heading("Files, largest first");
    new TextTable("rrrll")
        .row("size", "row groups", "rows", "codec", "file")
        .print(
            console,
            largestFirst(inspection.files().stream(), FileSummary::bytes),
            all,
            file ->
                new String[] {
                  ByteSize.format(file.bytes()),
                  Text.number(file.rowGroups().size()),
                  Text.number(file.rows()),
                  String.join(",", Text.labels(file.codecs())),
                  file.name()
                });
  }

  /** With one in each file, the list would repeat that of the files. */
  private void printRowGroups() {
    if (inspection.files().stream().allMatch(file -> file.rowGroups().size() <= 1)) {
      return;
    }
    Stream<NumberedGroup> groups =
        inspection.files().stream()
            .flatMap(
                file ->
                    IntStream.range(0, file.rowGroups().size())
                        .mapToObj(i -> new NumberedGroup(file, i, file.rowGroups().get(i))));
    console.heading("Row groups, largest first");
    new TextTable("rrrl")
        .row("size", "rows", "number", "file")
        .print(
            console,
            largestFirst(groups, each -> each.group().bytes()),
            all,
            each ->
                new String[] {
                  ByteSize.format(each.group().bytes()),
                  Text.number(each.group().rows()),
                  Text.number(each.index()),
                  each.file().name()
                });
  }

  private void printColumns() {
    long total = inspection.sum(FileSummary::pageBytes);
    console.heading("Columns, largest first");
    new TextTable("llrrrl")
        .row("column", "type", "size", "share", "uncompressed", "notes")
        .print(
            console,
            largestFirst(inspection.columns().stream(), ColumnSummary::bytes),
            all,
            column ->
                new String[] {
                  column.fieldId() == null
                      ? column.name()
                      : column.name() + " #" + column.fieldId(),
                  column.type(),
                  ByteSize.format(column.bytes()),
                  Text.percent(column.bytes(), total),
                  ByteSize.format(column.uncompressedBytes()),
                  notes(column)
                });
  }

  private void printClustering() {
    List<Map.Entry<String, Clustering>> columns =
        inspection.columns().stream()
            .flatMap(
                column ->
                    Stream.ofNullable(column.clustering())
                        .map(depth -> Map.entry(column.name(), depth)))
            .sorted(Comparator.comparingDouble(column -> column.getValue().rowGroupDepth()))
            .toList();
    if (columns.isEmpty()) {
      return;
    }
    console.heading("Clustering depth, best first: how many overlap at a value (1 is sorted)");
    new TextTable("lrr")
        .row("column", "files", "row groups")
        .print(
            console,
            columns,
            all,
            column -> {
              Clustering depth = column.getValue();
              String format = depth.sampled() ? "about %,.0f" : "%,.1f";
              return new String[] {
                column.getKey(),
                String.format(Locale.ROOT, format, depth.fileDepth()),
                String.format(Locale.ROOT, format, depth.rowGroupDepth())
              };
            });
  }

  private static String notes(ColumnSummary column) {
    Map<String, Boolean> notes = new LinkedHashMap<>();
    notes.put("dictionary", column.encodings().stream().anyMatch(Encoding::usesDictionary));
    notes.put("bloom filter", column.chunksWithBloomFilter() > 0);
    notes.put("lacks statistics", column.chunksWithoutStatistics() > 0);
    notes.put("lacks page index", column.chunksWithoutPageIndex() > 0);
    return notes.keySet().stream().filter(notes::get).collect(Collectors.joining(", "));
  }

  private static <T> List<T> largestFirst(Stream<T> items, ToLongFunction<T> size) {
    return items.sorted(Comparator.comparingLong(size).reversed()).toList();
  }

  void printFindings(@Nullable String fix) {
    if (inspection.findings().isEmpty()) {
      console.heading(
          inspection.files().isEmpty()
              ? "There are no Parquet files here."
              : "Nothing is wrong with the layout.");
      return;
    }
    console.heading("Findings");
    // By kind, so that a thousand damaged files do not hide the rest.
    inspection.findings().stream()
        .collect(Collectors.groupingBy(Finding::kind, TreeMap::new, Collectors.toList()))
        .values()
        .forEach(findings -> console.list(findings, all, InspectionText::describe));
    if (fix != null) {
      console.heading("To fix");
      console.line("  " + fix);
    }
  }

  private static String describe(Finding finding) {
    String kind = Text.label(finding.kind()).replace('_', ' ');
    return switch (finding.kind()) {
      case TABLE_FOLDER, UNREADABLE_FILE, UNSUPPORTED_FILE -> kind + ": " + finding.message();
      default -> {
        List<String> options =
            finding.remedy() == null ? List.of() : InspectCommand.options(finding.remedy());
        yield kind
            + " ("
            + Text.count(finding.files().size(), "file")
            + "): "
            + finding.message()
            + (options.isEmpty() ? "" : "; needs " + String.join(" ", options));
      }
    };
  }
}
