package dev.dovetail.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.dovetail.iceberg.usage.ColumnUsage;
import dev.dovetail.scans.ScanReporter;
import java.io.IOException;
import java.time.Instant;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    description = {
      "Shows each column's bytes beside how often queries read it and filter on it. The counts come from engines that have the catalog property metrics-reporter-impl=dev.dovetail.scans.ScanReporter.",
      ""
    })
final class ColumnUsageCommand extends TableCommand {
  @Option(
      names = "--since",
      order = 10,
      paramLabel = "AGE|TIME",
      converter = Moment.class,
      description = "Count only the scans from then on, as in 30d. Default: the whole log.")
  private Instant since = Instant.MIN;

  @Override
  int run(Console console, TableAddress table) throws IOException {
    ColumnUsage usage = ColumnUsage.of(table.read(), since);
    report(console, table, () -> print(console, usage), json -> write(json, console, usage));
    return ExitStatus.DONE;
  }

  private static void print(Console console, ColumnUsage usage) {
    printLog(console, usage.log());
    console.line("");
    long bytes = usage.bytes();
    TextTable table =
        new TextTable("lrrrrl").row("column", "size", "share", "reads", "filters", "last read");
    usage.columns().stream()
        .sorted(Comparator.comparingLong(ColumnUsage.Column::bytes).reversed())
        .forEach(
            column ->
                table.row(
                    column.name(),
                    ByteSize.format(column.bytes()),
                    Text.percent(column.bytes(), bytes),
                    Text.number(column.reads()),
                    Text.number(column.filters()),
                    Optional.ofNullable(column.lastRead())
                        .map(Moment::format)
                        .orElse("not in the log")));
    table.print(console);
    if (usage.otherFiles() > 0) {
      console.heading(
          "The sizes leave out "
              + Text.count(usage.otherFiles(), "file")
              + " without a readable Parquet footer.");
    }
  }

  static void printLog(Console console, ColumnUsage.Coverage log) {
    if (log.first() == null || log.last() == null) {
      console.line("Log:     no scans in " + log.folder());
      console.line(
          "         To log them, give each engine's catalog metrics-reporter-impl="
              + ScanReporter.class.getName());
    } else {
      console.line(
          "Log:     "
              + Text.count(log.scans(), "scan")
              + ", from "
              + Moment.format(log.first())
              + " to "
              + Moment.format(log.last()));
      console.line(
          "Engines: "
              + log.engines().entrySet().stream()
                  .map(engine -> engine.getKey() + " (" + Text.number(engine.getValue()) + ")")
                  .collect(Collectors.joining(", "))
              + ". Others, and streaming reads, are not in the log.");
    }
    if (log.scansOfEveryColumn() > 0) {
      console.line(
          "         "
              + Text.count(log.scansOfEveryColumn(), "scan")
              + " read every column, as SELECT * does.");
    }
    if (log.missedScans() > 0) {
      console.line(
          "         The reporters had to drop " + Text.count(log.missedScans(), "scan") + ".");
    }
    if (!log.unreadable().isEmpty()) {
      console.line(
          "         Passed over "
              + Text.count(log.unreadable().size(), "log file")
              + ", such as "
              + console.withoutSecrets(log.unreadable().get(0)));
    }
  }

  private static void write(JsonGenerator json, Console console, ColumnUsage usage)
      throws IOException {
    writeLog(json, console, usage.log());
    json.writeNumberField("bytes", usage.bytes());
    json.writeNumberField("uncounted_files", usage.otherFiles());
    Console.jsonArray(
        json,
        "columns",
        usage.columns(),
        column ->
            fields -> {
              fields.writeStringField("name", column.name());
              fields.writeNumberField("field_id", column.fieldId());
              fields.writeStringField("type", column.type());
              fields.writeBooleanField("dropped", column.dropped());
              fields.writeNumberField("bytes", column.bytes());
              fields.writeNumberField("share", usage.share(column.bytes()));
              fields.writeNumberField("reads", column.reads());
              fields.writeNumberField("filters", column.filters());
              fields.writeNumberField("equality_filters", column.equalityFilters());
              fields.writeNumberField("range_filters", column.rangeFilters());
              Moment.write(fields, "last_read", column.lastRead());
            });
  }

  static void writeLog(JsonGenerator json, Console console, ColumnUsage.Coverage log)
      throws IOException {
    json.writeObjectFieldStart("log");
    json.writeStringField("folder", log.folder());
    json.writeNumberField("scans", log.scans());
    Moment.write(json, "first_scan", log.first());
    Moment.write(json, "last_scan", log.last());
    json.writeObjectFieldStart("engines");
    for (Map.Entry<String, Long> engine : log.engines().entrySet()) {
      json.writeNumberField(engine.getKey(), engine.getValue());
    }
    json.writeEndObject();
    json.writeNumberField("scans_of_every_column", log.scansOfEveryColumn());
    json.writeNumberField("missed_scans", log.missedScans());
    Console.jsonStrings(
        json, "unreadable", log.unreadable().stream().map(console::withoutSecrets).toList());
    json.writeEndObject();
  }
}
