package dev.dovetail.iceberg.internal.read;

import dev.dovetail.engine.ConvertedFile;
import dev.dovetail.engine.GroupEstimate;
import dev.dovetail.engine.SkippedFile;
import dev.dovetail.engine.WriteOptions;
import dev.dovetail.format.io.SourceFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.FileScanTask;

/** Adds to an estimate the files that a real run would convert, at the size that they have now. */
public final class ConversionEstimate {
  private ConversionEstimate() {}

  /** The tasks are keyed by the names of the group's source files. */
  public static GroupEstimate complete(
      GroupEstimate estimate, Map<String, FileScanTask> tasks, WriteOptions options) {
    List<SourceFile> rewritten = new ArrayList<>(estimate.rewritten());
    List<SkippedFile> skipped = new ArrayList<>();
    List<GroupEstimate.TierWork> work = new ArrayList<>(estimate.work());
    long rows = estimate.rowCount();
    long bytes = estimate.outputBytes();
    for (SkippedFile file : estimate.skipped()) {
      if (file.reason().startsWith(DataFileOpener.NOT_CONVERTED)) {
        rewritten.add(file.file());
        work.add(
            new GroupEstimate.TierWork(ConvertedFile.TIER, file.reason(), file.file().length()));
        rows += Objects.requireNonNull(tasks.get(file.file().name())).file().recordCount();
        bytes += file.file().length();
      } else {
        skipped.add(file);
      }
    }
    int converted = estimate.skipped().size() - skipped.size();
    if (converted == 0) {
      return estimate;
    }
    long files = Math.max(estimate.outputFiles(), 1 + (bytes - 1) / options.targetFileSize());
    return new GroupEstimate(
        rewritten,
        skipped,
        rows,
        estimate.inputRowGroups() + converted,
        files,
        Math.max(files, 1 + (bytes - 1) / options.rowGroupSize()),
        bytes,
        work);
  }
}
