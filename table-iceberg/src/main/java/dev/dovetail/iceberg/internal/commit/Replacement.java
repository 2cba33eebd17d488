package dev.dovetail.iceberg.internal.commit;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.iceberg.internal.rewrite.GroupOutcome;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.DataFileSet;

/** A group whose new files are written, and wait for their commit. */
public final class Replacement {
  private final List<FileScanTask> inputs;
  private final GroupOutcome outcome;
  private final Snapshot start;
  private final int attempt;

  /**
   * @param start the snapshot in which the group's files and deletes were found
   * @param attempt how often the group has been written
   */
  public Replacement(List<FileScanTask> group, GroupOutcome outcome, Snapshot start, int attempt) {
    Set<DataFile> replaced = DataFileSet.of(outcome.replaced());
    this.inputs = group.stream().filter(task -> replaced.contains(task.file())).toList();
    this.outcome = outcome;
    this.start = start;
    this.attempt = attempt;
  }

  /** The files that are replaced, with the deletes that were applied to them. */
  public List<FileScanTask> inputs() {
    return inputs;
  }

  public List<DataFile> outputs() {
    return outcome.added();
  }

  Snapshot start() {
    return start;
  }

  public int attempt() {
    return attempt;
  }

  /** They name one data file each, and leave the table with it. */
  List<DeleteFile> deletionVectors() {
    return inputs.stream()
        .flatMap(task -> task.deletes().stream())
        .filter(ContentFileUtil::isDV)
        .toList();
  }

  public CompactionResult result() {
    return outcome.result();
  }
}
