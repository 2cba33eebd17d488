package dev.dovetail.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.dovetail.iceberg.cleanup.SnapshotExpiry;
import dev.dovetail.iceberg.cleanup.TableFile;
import java.io.IOException;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    description = {
      "Removes old snapshots, and deletes the files that only they need. It keeps what tags, branches, paused Flink jobs and running rewrites need.",
      ""
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  dovetail expire-snapshots --table db.events",
      "  dovetail expire-snapshots --table db.events --older-than 30d --retain-last 10 --apply"
    })
final class ExpireSnapshotsCommand extends DeletingCommand {
  @Option(
      names = "--older-than",
      order = 10,
      paramLabel = "AGE|TIME",
      converter = Moment.class,
      description =
          "An age, such as 7d, or a timestamp, in UTC unless it says otherwise. Default: the table's history.expire.max-snapshot-age-ms, or 5d.")
  private @Nullable Instant olderThan;

  @Option(
      names = "--retain-last",
      order = 11,
      paramLabel = "N",
      description =
          "Keep this many snapshots of each branch, however old. Default: the table's history.expire.min-snapshots-to-keep, or 1.")
  private @Nullable Integer retainLast;

  @Option(
      names = "--force",
      order = 12,
      description = "Allow keeping less than the table asks for, and less than Flink jobs need.")
  private boolean force;

  @Override
  int run(Console console, TableAddress table) throws IOException {
    SnapshotExpiry.Builder builder = SnapshotExpiry.builder(table.load()).force(force);
    Optional.ofNullable(olderThan).ifPresent(builder::olderThan);
    Optional.ofNullable(retainLast).ifPresent(builder::retainLast);
    SnapshotExpiry expiry = builder.plan();
    SnapshotExpiry.Result result = deletes() ? expiry.execute() : expiry.preview();
    report(console, table, () -> print(console, result), json -> write(json, console, result));
    return status(console, result.changesTable(), result.failed());
  }

  private void print(Console console, SnapshotExpiry.Result result) {
    console.line(
        result.changesTable()
            ? String.format(
                deletes()
                    ? "Expired %s, and deleted %s (%s)."
                    : "Would expire %s, and delete %s (%s).",
                Text.count(result.snapshots().size(), "snapshot"),
                Text.count(result.files().size(), "file"),
                ByteSize.format(result.bytes()))
            : "No snapshot is due to expire.");
    section(
        console,
        "Snapshots",
        result.snapshots().stream()
            .map(
                each ->
                    each.snapshotId() + "  " + Moment.format(time(each)) + "  " + each.operation())
            .toList());
    section(console, "Tags and branches past their own age", result.removedRefs());
    section(console, "Files", result.files().stream().map(TableFile::location).toList());
    section(
        console,
        "Old enough, but kept",
        result.held().entrySet().stream()
            .map(held -> held.getKey() + ": " + held.getValue())
            .toList());
    section(console, "Warnings", result.warnings());
    printEnding(console, result.changesTable(), result.failed());
  }

  private static Instant time(Snapshot snapshot) {
    return Instant.ofEpochMilli(snapshot.timestampMillis());
  }

  private void write(JsonGenerator json, Console console, SnapshotExpiry.Result result)
      throws IOException {
    Console.jsonArray(
        json,
        "expired_snapshots",
        result.snapshots(),
        snapshot ->
            fields -> {
              fields.writeNumberField("snapshot_id", snapshot.snapshotId());
              Moment.write(fields, "time", time(snapshot));
              fields.writeStringField("operation", snapshot.operation());
            });
    Console.jsonStrings(json, "removed_refs", result.removedRefs());
    Console.jsonArray(
        json,
        "kept_snapshots",
        List.copyOf(result.held().entrySet()),
        held ->
            fields -> {
              fields.writeNumberField("snapshot_id", held.getKey());
              fields.writeStringField("reason", held.getValue());
            });
    for (TableFile.Kind kind : EnumSet.complementOf(EnumSet.of(TableFile.Kind.METADATA))) {
      String plural = kind == TableFile.Kind.MANIFEST_LIST ? "s" : "_files";
      json.writeNumberField(
          "deleted_" + Text.label(kind) + plural + "_count",
          result.files().stream().filter(file -> file.kind() == kind).count());
    }
    json.writeNumberField("deleted_bytes", result.bytes());
    Console.jsonStrings(json, "files", result.files().stream().map(TableFile::location).toList());
    Console.jsonStrings(
        json, "warnings", result.warnings().stream().map(console::withoutSecrets).toList());
    writeEnding(json, console, result.failed());
  }
}
