package dev.dovetail.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.dovetail.engine.CompactionResult;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Option;

/** A command whose work cannot be undone, and which therefore only lists unless told otherwise. */
abstract class DeletingCommand extends TableCommand {
  @Option(names = "--apply", order = 40, description = "Delete. Without this, only list.")
  private boolean apply;

  @Option(names = "--dry-run", order = 41, description = "Only list, even with --apply.")
  private boolean dryRun;

  final boolean deletes() {
    return apply && !dryRun;
  }

  final void printEnding(Console console, boolean hasWork, List<CompactionResult.Skipped> failed) {
    section(
        console,
        "Could not delete " + Text.count(failed.size(), "file"),
        failed.stream().map(file -> file.file() + ": " + file.reason()).toList());
    if (hasWork && !deletes()) {
      console.heading("Nothing was changed. Add --apply to delete; that cannot be undone.");
    }
  }

  final void writeEnding(JsonGenerator json, Console console, List<CompactionResult.Skipped> failed)
      throws IOException {
    json.writeBooleanField("dry_run", !deletes());
    Console.jsonArray(
        json,
        "failed",
        failed,
        file ->
            fields -> {
              fields.writeStringField("file", file.file());
              fields.writeStringField("reason", console.withoutSecrets(file.reason()));
            });
  }

  static int status(Console console, boolean changed, List<CompactionResult.Skipped> failed) {
    if (failed.isEmpty()) {
      return ExitStatus.DONE;
    }
    console.error("could not delete " + failed.get(0).file() + ": " + failed.get(0).reason());
    return changed ? ExitStatus.PARTIAL : ExitStatus.FAILED;
  }
}
