package dev.dovetail.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.dovetail.iceberg.FileDecision;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The part of a table's dry run that says why each file is or is not picked. */
record FileDecisions(List<FileDecision> files) {
  /** Counts the files by reason. Only {@code --verbose} names them. */
  void print(Console console, boolean verbose) {
    print(console, "Picked", true, verbose);
    print(console, "Not picked", false, verbose);
    if (!verbose && !files.isEmpty()) {
      console.heading("--verbose and --json name the files.");
    }
  }

  private void print(Console console, String heading, boolean picked, boolean verbose) {
    List<FileDecision> these = files.stream().filter(file -> file.picked() == picked).toList();
    if (these.isEmpty()) {
      return;
    }
    console.heading(heading + ": " + Text.count(these.size(), "file"));
    if (verbose) {
      console.list(these, true, file -> file.file() + ": " + file.reason());
      return;
    }
    List<List<FileDecision>> byReason =
        these.stream()
            .collect(Collectors.groupingBy(FileDecision::reason, TreeMap::new, Collectors.toList()))
            .values()
            .stream()
            .sorted(Comparator.comparingInt(alike -> -alike.size()))
            .toList();
    new TextTable("rrl")
        .print(
            console,
            byReason,
            false,
            alike ->
                new String[] {
                  Text.number(alike.size()),
                  ByteSize.format(alike.stream().mapToLong(FileDecision::bytes).sum()),
                  alike.get(0).reason()
                });
  }

  void write(JsonGenerator json) throws IOException {
    Console.jsonArray(
        json,
        "files",
        files,
        file ->
            fields -> {
              fields.writeStringField("file", file.file());
              fields.writeNumberField("bytes", file.bytes());
              fields.writeBooleanField("picked", file.picked());
              fields.writeStringField("reason", file.reason());
            });
  }
}
