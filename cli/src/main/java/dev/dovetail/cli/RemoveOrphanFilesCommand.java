package dev.dovetail.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.dovetail.iceberg.cleanup.OrphanRemoval;
import java.io.IOException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    description = {
      "Deletes the files in a table's location that no snapshot refers to. It stops if it cannot read all of the table's metadata, or finds signs of another table there.",
      ""
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  dovetail remove-orphan-files --table db.events",
      "  dovetail remove-orphan-files --table db.events --older-than 7d --apply"
    })
final class RemoveOrphanFilesCommand extends DeletingCommand {
  @Option(
      names = "--older-than",
      order = 10,
      paramLabel = "AGE|TIME",
      converter = Moment.class,
      description =
          "An age, such as 7d, or a timestamp, in UTC unless it says otherwise. Default: 3d.")
  private @Nullable Instant olderThan;

  @Option(
      names = "--force",
      order = 11,
      description = "Allow files younger than 1d, and those that a paused Flink job may commit.")
  private boolean force;

  @Option(
      names = "--equal-scheme",
      order = 12,
      paramLabel = "A=B",
      description = "Two schemes that mean one store. s3, s3a and s3n always do.")
  private Map<String, String> schemes = new LinkedHashMap<>();

  @Option(
      names = "--equal-authority",
      order = 13,
      paramLabel = "A=B",
      description = "Two hosts or buckets that are one, such as namenode=namenode:8020.")
  private Map<String, String> authorities = new LinkedHashMap<>();

  @Override
  int run(Console console, TableAddress table) throws IOException {
    OrphanRemoval.Builder builder = OrphanRemoval.builder(table.load()).force(force);
    Optional.ofNullable(olderThan).ifPresent(builder::olderThan);
    schemes.forEach(builder::equalScheme);
    authorities.forEach(builder::equalAuthority);
    OrphanRemoval removal = builder.plan();
    OrphanRemoval.Result result = deletes() ? removal.execute() : removal.preview();
    report(console, table, () -> print(console, result), json -> write(json, console, result));
    return status(console, !result.orphans().isEmpty(), result.failed());
  }

  private void print(Console console, OrphanRemoval.Result result) {
    console.line(
        (deletes() ? "Deleted " : "Found ")
            + Text.count(result.orphans().size(), "orphan file")
            + " ("
            + ByteSize.format(result.bytes())
            + ") from before "
            + Moment.format(result.olderThan())
            + ".");
    console.list(result.orphans(), verbose, OrphanRemoval.Orphan::location);
    SkippedFiles.print(console, "Not referred to, but kept", result.spared(), verbose);
    printEnding(console, !result.orphans().isEmpty(), result.failed());
  }

  private void write(JsonGenerator json, Console console, OrphanRemoval.Result result)
      throws IOException {
    Moment.write(json, "older_than", result.olderThan());
    json.writeNumberField("orphan_files_count", result.orphans().size());
    json.writeNumberField("orphan_bytes", result.bytes());
    Console.jsonArray(
        json,
        "orphan_files",
        result.orphans(),
        orphan ->
            fields -> {
              fields.writeStringField("orphan_file_location", orphan.location());
              fields.writeNumberField("bytes", orphan.bytes());
              Moment.write(fields, "modified", orphan.modified());
            });
    SkippedFiles.write(json, result.spared());
    writeEnding(json, console, result.failed());
  }
}
