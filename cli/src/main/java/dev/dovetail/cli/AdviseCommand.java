package dev.dovetail.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.dovetail.engine.CompactionResult;
import dev.dovetail.iceberg.SortPolicy;
import dev.dovetail.iceberg.usage.Advice;
import dev.dovetail.iceberg.usage.Advisor;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Table;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description = {
      "Suggests columns to expire, keys to sort on, bloom filters and a better codec, each with its evidence and its command.",
      ""
    })
final class AdviseCommand extends TableCommand {
  @Mixin private final EngineArguments resources = new EngineArguments();

  @Option(
      names = "--since",
      order = 10,
      paramLabel = "AGE|TIME",
      converter = Moment.class,
      description = "Go by the scans from then on, as in 30d. Default: the whole log.")
  private Instant since = Instant.MIN;

  @Option(
      names = "--apply",
      order = 40,
      description =
          "Create the bloom filters, and store the sort order as a policy. It never expires a column.")
  private boolean apply;

  @Option(names = "--dry-run", order = 41, description = "Only advise, even with --apply.")
  private boolean dryRun;

  @Override
  int run(Console console, TableAddress address) throws IOException {
    boolean applies = apply && !dryRun;
    Table table = applies ? address.load() : address.read();
    Map<String, String> before = table.properties();
    Advisor advisor = Advisor.of(table, since);
    CompactionResult result = applies ? apply(console, advisor) : CompactionResult.NOTHING;
    report(
        console,
        address,
        () -> {
          printAdvice(console, advisor);
          if (apply) {
            printChanges(console, advisor, before, result);
          }
        },
        json -> write(json, console, advisor, result));
    return EditCommand.status(console, result);
  }

  private CompactionResult apply(Console console, Advisor advisor) throws IOException {
    try (Progress progress = console.progress("Applying", advisor.usage().bytes())) {
      return advisor.apply(resources.engine(), progress);
    }
  }

  private void printAdvice(Console console, Advisor advisor) {
    ColumnUsageCommand.printLog(console, advisor.usage().log());
    for (Advice advice : advisor.advice()) {
      console.heading(advice.summary());
      console.line("  " + advice.evidence());
      console.line("  " + commandLine(advice.command()));
    }
    if (advisor.advice().isEmpty()) {
      console.heading("No advice.");
    }
  }

  private void printChanges(
      Console console, Advisor advisor, Map<String, String> before, CompactionResult result) {
    if (advisor.properties().isEmpty()) {
      console.heading("There is no sort order or bloom filter to apply.");
      return;
    }
    console.heading(
        dryRun ? "Would set" : "Set these table properties; to undo that, restore them");
    advisor
        .properties()
        .forEach(
            (key, value) ->
                console.line(
                    "  " + key + "=" + value + " (was " + before.getOrDefault(key, "unset") + ")"));
    if (result.before().files() > 0) {
      console.line("Gave " + Text.count(result.before().files(), "file") + " the bloom filters.");
    }
    new CompactionReport(result, false, false, 0).printRest(console, "Not rewritten", verbose);
    if (advisor.properties().containsKey(SortPolicy.KEY)) {
      console.line("The files are sorted by the next " + commandLine(List.of("maintain")));
    }
  }

  private void write(JsonGenerator json, Console console, Advisor advisor, CompactionResult result)
      throws IOException {
    ColumnUsageCommand.writeLog(json, console, advisor.usage().log());
    Console.jsonArray(
        json,
        "advice",
        advisor.advice(),
        advice ->
            fields -> {
              fields.writeStringField("kind", Text.label(advice.kind()));
              Console.jsonStrings(fields, "columns", advice.columns());
              fields.writeStringField("summary", advice.summary());
              fields.writeStringField("evidence", advice.evidence());
              fields.writeStringField("command", commandLine(advice.command()));
            });
    json.writeBooleanField("applied", apply && !dryRun);
    json.writeObjectFieldStart("properties");
    for (Map.Entry<String, String> property : advisor.properties().entrySet()) {
      json.writeStringField(property.getKey(), property.getValue());
    }
    json.writeEndObject();
    json.writeNumberField("rewritten_data_files_count", result.before().files());
    Console.jsonNumbers(json, "snapshot_ids", result.snapshotIds());
    SkippedFiles.write(json, result.skipped());
  }
}
