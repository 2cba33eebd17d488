package dev.dovetail.iceberg.internal.run;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.iceberg.CommitUnknownException;
import dev.dovetail.iceberg.PartialCommitException;
import dev.dovetail.iceberg.internal.commit.CommitRejectedException;
import dev.dovetail.iceberg.internal.commit.TrackedCommits;
import dev.dovetail.iceberg.internal.plan.RewriteOptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.iceberg.FileScanTask;
import org.jspecify.annotations.Nullable;

/** What a run has done so far, and what that makes of a failure. */
final class RunAccount {
  private final String tableName;
  private final RewriteOptions options;
  private final List<CompactionResult> parts = Collections.synchronizedList(new ArrayList<>());
  private boolean committed;
  private int failedCommits;

  RunAccount(String tableName, RewriteOptions options) {
    this.tableName = tableName;
    this.options = options;
  }

  void add(CompactionResult part) {
    parts.add(part);
  }

  void addCommit(CompactionResult part) {
    add(part);
    committed = true;
  }

  /** Ends a run that is to commit all or nothing, unless it is too late for nothing. */
  void addRejection(CommitRejectedException rejection) throws IOException {
    if (!options.partialProgress() && !committed) {
      throw nothingCommitted(TrackedCommits.firstLine(rejection), rejection);
    }
    failedCommits++;
  }

  CommitUnknownException explained(CommitUnknownException e) {
    return committed
        ? new CommitUnknownException(e.getMessage() + ". " + progressSoFar(), e.keptFiles(), e)
        : e;
  }

  /** After a commit, no failure may pass for one that left the table as it was. */
  void requireNothingCommitted(Throwable failure) throws PartialCommitException {
    if (committed) {
      throw new PartialCommitException(
          tableName + ": " + TrackedCommits.firstLine(failure) + ". " + progressSoFar(),
          result(),
          failure);
    }
  }

  CompactionResult finish() throws IOException {
    CompactionResult result = result();
    if (result.failures().isEmpty()) {
      return result;
    }
    String reason = result.failures().get(0).reason();
    if (!options.partialProgress() && !committed) {
      throw nothingCommitted(reason, null);
    }
    if (options.partialProgress() && failedCommits > options.maxFailedCommits()) {
      throw new PartialCommitException(
          tableName
              + ": "
              + failedCommits
              + " of the commits failed, more than partial-progress.max-failed-commits allows: "
              + reason,
          result,
          null);
    }
    return result;
  }

  void skip(FileScanTask task, String reason) {
    add(
        CompactionResult.skipping(
            List.of(new CompactionResult.Skipped(task.file().location(), reason))));
  }

  void fail(List<FileScanTask> files, String reason) {
    add(
        CompactionResult.failing(
            files.stream().map(task -> task.file().location()).toList(), reason));
  }

  CompactionResult result() {
    return CompactionResult.sum(List.copyOf(parts));
  }

  private String progressSoFar() {
    return "These snapshots were committed before: " + result().snapshotIds();
  }

  private IOException nothingCommitted(String reason, @Nullable Throwable cause) {
    return new IOException(
        tableName + ": nothing was committed, so run the compaction again: " + reason, cause);
  }
}
