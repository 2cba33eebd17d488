package dev.dovetail.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.dovetail.engine.folder.InPlaceUndo;
import java.io.IOException;

/** What an undo did or would do, as text or JSON. */
record UndoReport(InPlaceUndo.Result result, boolean dryRun) implements Console.JsonFields {
  void print(Console console, boolean verbose) {
    if (result.folders() == 0) {
      console.line("Nothing to undo: no originals of the last run are kept.");
    } else {
      console.line(
          (dryRun ? "Would restore " : "Restored ")
              + Text.count(result.restoredFiles(), "file")
              + " ("
              + ByteSize.format(result.restoredBytes())
              + ") in "
              + Text.count(result.folders(), "folder")
              + ", in place of "
              + Text.number(result.removedFiles())
              + ".");
    }
    if (!result.warnings().isEmpty()) {
      console.heading("Warnings");
      console.list(result.warnings(), verbose, warning -> warning);
    }
  }

  @Override
  public void write(JsonGenerator json) throws IOException {
    json.writeBooleanField("dry_run", dryRun);
    json.writeNumberField("folders", result.folders());
    json.writeNumberField("restored_data_files_count", result.restoredFiles());
    json.writeNumberField("restored_bytes_count", result.restoredBytes());
    json.writeNumberField("removed_data_files_count", result.removedFiles());
    Console.jsonStrings(json, "warnings", result.warnings());
  }
}
