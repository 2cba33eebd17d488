package dev.dovetail.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.CompactionResult.Totals;
import dev.dovetail.engine.GroupEstimate;
import java.io.IOException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What a compaction did or would do, as text or JSON. */
record CompactionReport(CompactionResult result, boolean dryRun, boolean verified, double seconds) {
  private static final List<String> BUILT_IN_TIERS = List.of("rowgroup", "page", "row");

  void print(Console console, boolean verbose) {
    if (result.before().files() == 0) {
      console.line(result.failures().isEmpty() ? "Nothing to compact." : "Nothing was compacted.");
    } else {
      printTotals(console);
      printTiers(console, verbose);
    }
    printRest(console, "Not rewritten", verbose);
  }

  /** What was skipped, what failed and what was committed. */
  void printRest(Console console, String skippedHeading, boolean verbose) {
    SkippedFiles.print(console, skippedHeading, result.skipped(), verbose);
    if (!result.failures().isEmpty()) {
      console.heading("Failed: " + Text.count(result.failedFiles(), "file"));
      console.list(
          result.failures(),
          verbose,
          failure ->
              Text.count(failure.files().size(), "file")
                  + ": "
                  + console.withoutSecrets(failure.reason()));
    }
    if (!result.warnings().isEmpty()) {
      console.heading("Warnings");
      console.list(result.warnings(), verbose, warning -> warning);
    }
    if (result.removedDeleteFiles() > 0) {
      console.line(
          (dryRun ? "Would remove " : "Removed ")
              + Text.count(result.removedDeleteFiles(), "delete file")
              + " from the table.");
    }
    for (long id : result.snapshotIds()) {
      console.line("Committed snapshot " + id + ".");
    }
  }

  private void printTotals(Console console) {
    String files =
        Text.count(result.before().files(), "file")
            + " into "
            + Text.number(result.after().files());
    console.line(
        dryRun
            ? "Would compact " + files + ". Nothing was written."
            : String.format(
                Locale.ROOT,
                "Compacted %s in %.1f s%s.",
                files,
                seconds,
                verified ? ", and verified every value" : ""));
    console.line("");
    new TextTable("lrrrr")
        .row("", "files", "row groups", "rows", "size")
        .row(cells("before", result.before()))
        .row(cells(dryRun ? "after (estimate)" : "after", result.after()))
        .print(console);
  }

  private static String[] cells(String label, Totals totals) {
    return new String[] {
      label,
      Text.number(totals.files()),
      Text.number(totals.rowGroups()),
      Text.number(totals.rows()),
      ByteSize.format(totals.bytes())
    };
  }

  private void printTiers(Console console, boolean verbose) {
    Map<String, Long> tiers = bytesByTier();
    long total = tiers.values().stream().mapToLong(Long::longValue).sum();
    console.heading("Input by tier");
    TextTable table = new TextTable("lrrl");
    if (dryRun) {
      table.print(
          console,
          plan(),
          verbose,
          work ->
              new String[] {
                work.tier(),
                ByteSize.format(work.bytes()),
                Text.percent(work.bytes(), total),
                work.reason()
              });
    } else {
      tiers.forEach(
          (tier, bytes) -> table.row(tier, ByteSize.format(bytes), Text.percent(bytes, total)));
      table.print(console);
    }
  }

  private Map<String, Long> bytesByTier() {
    Map<String, Long> bytes = new LinkedHashMap<>();
    BUILT_IN_TIERS.forEach(tier -> bytes.put(tier, 0L));
    bytes.putAll(result.bytesByTier());
    return bytes;
  }

  private List<GroupEstimate.TierWork> plan() {
    return result.work().stream()
        .sorted(Comparator.comparingLong(GroupEstimate.TierWork::bytes).reversed())
        .toList();
  }

  void write(JsonGenerator json, Console console) throws IOException {
    json.writeBooleanField("dry_run", dryRun);
    json.writeBooleanField("verified", verified);
    json.writeNumberField("seconds", Math.round(seconds * 1000) / 1000.0);
    json.writeNumberField("rewritten_data_files_count", result.before().files());
    json.writeNumberField("added_data_files_count", result.after().files());
    json.writeNumberField("rewritten_bytes_count", result.before().bytes());
    json.writeNumberField("failed_data_files_count", result.failedFiles());
    json.writeNumberField("removed_delete_files_count", result.removedDeleteFiles());
    writeTotals(json, "_before", result.before());
    writeTotals(json, "_after", result.after());
    json.writeObjectFieldStart("bytes_by_tier");
    for (Map.Entry<String, Long> tier : bytesByTier().entrySet()) {
      json.writeNumberField(tier.getKey(), tier.getValue());
    }
    json.writeEndObject();
    Console.jsonNumbers(json, "snapshot_ids", result.snapshotIds());
    SkippedFiles.write(json, result.skipped());
    Console.jsonArray(
        json,
        "failures",
        result.failures(),
        failure ->
            fields -> {
              fields.writeStringField("reason", console.withoutSecrets(failure.reason()));
              Console.jsonStrings(fields, "files", failure.files());
            });
    Console.jsonStrings(json, "warnings", result.warnings());
    if (dryRun) {
      Console.jsonArray(
          json,
          "plan",
          plan(),
          work ->
              fields -> {
                fields.writeStringField("tier", work.tier());
                fields.writeNumberField("bytes", work.bytes());
                fields.writeStringField("reason", work.reason());
              });
    }
  }

  private static void writeTotals(JsonGenerator json, String suffix, Totals totals)
      throws IOException {
    json.writeNumberField("rows" + suffix, totals.rows());
    json.writeNumberField("row_groups" + suffix, totals.rowGroups());
    json.writeNumberField("bytes" + suffix, totals.bytes());
  }
}
