package dev.dovetail.iceberg.internal;

import dev.dovetail.format.Version;
import dev.dovetail.iceberg.CommitUnknownException;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.actions.RewriteDataFilesCommitManager;
import org.apache.iceberg.actions.RewriteFileGroup;
import org.apache.iceberg.exceptions.CleanableFailure;
import org.apache.iceberg.exceptions.ValidationException;

/** Swaps rewritten files for their replacements in one snapshot, and tells the truth about it. */
public final class RewriteCommit {
  /** The snapshot property by which the commit is recognised. New files have it in their names. */
  private static final String OPERATION_ID = "dovetail.operation-id";

  private final Table table;
  private final long startId;
  private final String operationId = UUID.randomUUID().toString();
  private final RewriteDataFilesCommitManager commits;

  public RewriteCommit(Table table, Snapshot start, boolean useStartingSequenceNumber) {
    this.table = table;
    this.startId = start.snapshotId();
    this.commits =
        new RewriteDataFilesCommitManager(
            PromptCommits.of(table),
            startId,
            useStartingSequenceNumber,
            Map.of(OPERATION_ID, operationId, "dovetail.version", Version.NUMBER));
  }

  public String operationId() {
    return operationId;
  }

  /** Returns the new snapshot's id, unless the catalog went away just after it took the commit. */
  public List<Long> apply(List<RewriteFileGroup> groups) throws IOException {
    try {
      requireStillValid();
    } catch (RuntimeException e) {
      throw abort(groups, e);
    }
    try {
      commits.commitFileGroups(new LinkedHashSet<>(groups));
    } catch (RuntimeException e) {
      if (e instanceof CleanableFailure) {
        throw abort(groups, e);
      }
      List<Long> landed = findSnapshot();
      if (landed.isEmpty()) {
        throw unknown(groups, e);
      }
      return landed;
    }
    return findSnapshot();
  }

  /** Iceberg validates files and deletes, but would not mind an upgrade of the format meanwhile. */
  private void requireStillValid() {
    table.refresh();
    ValidationException.check(
        table.snapshot(startId) != null, "the snapshot %s has expired", startId);
    Optional<String> obstacle = Eligibility.obstacle(table);
    ValidationException.check(obstacle.isEmpty(), "%s", obstacle.orElse(""));
  }

  private List<Long> findSnapshot() {
    try {
      table.refresh();
      for (Snapshot snapshot : table.snapshots()) {
        if (snapshot.summary() != null
            && operationId.equals(snapshot.summary().get(OPERATION_ID))) {
          return List.of(snapshot.snapshotId());
        }
      }
      return List.of();
    } catch (RuntimeException e) {
      // The commit's own outcome stands: a failed look must not turn it into "nothing changed".
      return List.of();
    }
  }

  private IOException abort(List<RewriteFileGroup> groups, RuntimeException cause) {
    groups.forEach(commits::abortFileGroup);
    return new IOException(
        table.name()
            + ": nothing was committed, so run the compaction again: "
            + cause.getMessage(),
        cause);
  }

  private IOException unknown(List<RewriteFileGroup> groups, RuntimeException cause) {
    List<String> kept =
        groups.stream()
            .flatMap(group -> group.addedFiles().stream())
            .map(DataFile::location)
            .toList();
    String reason = String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
    return new CommitUnknownException(
        table.name()
            + ": the commit may or may not have landed: "
            + reason
            + ". The new files, such as "
            + kept.stream().findFirst().orElse("none")
            + ", were kept. They are in use if a snapshot has "
            + OPERATION_ID
            + "="
            + operationId,
        kept,
        cause);
  }
}
