package dev.dovetail.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.dovetail.engine.CompactionResult;
import java.io.IOException;
import java.util.List;

/** The part of every report that lists the files left alone. */
final class SkippedFiles {
  private SkippedFiles() {}

  static void print(
      Console console, String heading, List<CompactionResult.Skipped> skipped, boolean all) {
    if (!skipped.isEmpty()) {
      console.heading(heading + ": " + Text.count(skipped.size(), "file"));
      console.list(skipped, all, skip -> skip.file() + ": " + skip.reason());
    }
  }

  static void write(JsonGenerator json, List<CompactionResult.Skipped> skipped) throws IOException {
    Console.jsonArray(
        json,
        "skipped",
        skipped,
        skip ->
            fields -> {
              fields.writeStringField("file", skip.file());
              fields.writeStringField("reason", skip.reason());
            });
  }
}
