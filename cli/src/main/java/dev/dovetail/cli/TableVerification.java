package dev.dovetail.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.dovetail.engine.EngineOptions;
import dev.dovetail.iceberg.SnapshotComparison;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Runs {@code verify --table}. It is a class of its own so that folders load none of Iceberg's. */
record TableVerification(@Nullable Long snapshot, @Nullable String branch, int threads) {
  int run(TableAddress address, Console console, boolean json) throws IOException {
    EngineOptions engine = EngineOptions.defaults().withThreads(threads);
    SnapshotComparison.Builder builder = SnapshotComparison.builder(address.read()).engine(engine);
    address.announce(console, json);
    if (snapshot != null) {
      builder.snapshot(snapshot);
    }
    if (branch != null) {
      builder.branch(branch);
    }
    SnapshotComparison plan = builder.plan();
    SnapshotComparison.Result result;
    try (Progress progress = console.progress("Verifying", plan.inputBytes())) {
      result = plan.execute(progress);
    }
    if (json) {
      console.json(
          fields -> {
            address.write(fields);
            write(result, fields);
          });
    } else {
      print(result, console);
    }
    return result.sameRows() ? ExitStatus.DONE : ExitStatus.DIFFERENT;
  }

  private static void print(SnapshotComparison.Result result, Console console) {
    console.line(
        "Snapshot "
            + result.snapshotId()
            + " has "
            + Text.count(result.filesAfter(), "file")
            + " in place of "
            + Text.number(result.filesBefore())
            + " in its parent "
            + result.parentId()
            + ".");
    console.line(
        result.sameRows()
            ? "Same: " + Text.count(result.rowsAfter(), "row") + "."
            : "Different: " + result.difference() + ".");
  }

  private static void write(SnapshotComparison.Result result, JsonGenerator json)
      throws IOException {
    json.writeBooleanField("same_rows", result.sameRows());
    json.writeNumberField("snapshot_id", result.snapshotId());
    json.writeNumberField("parent_snapshot_id", result.parentId());
    json.writeNumberField("files_before", result.filesBefore());
    json.writeNumberField("files_after", result.filesAfter());
    json.writeNumberField("rows_before", result.rowsBefore());
    json.writeNumberField("rows_after", result.rowsAfter());
    json.writeStringField("difference", result.difference());
  }
}
