package dev.dovetail.iceberg.internal.commit;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.iceberg.CommitUnknownException;
import dev.dovetail.iceberg.internal.plan.Eligibility;
import dev.dovetail.iceberg.internal.plan.FileEdit;
import dev.dovetail.iceberg.internal.plan.FilePlan;
import dev.dovetail.iceberg.internal.plan.RewriteOptions;
import dev.dovetail.iceberg.internal.table.OwnScans;
import dev.dovetail.iceberg.internal.table.ProtectedColumns;
import dev.dovetail.iceberg.internal.table.TableOverride;
import dev.dovetail.iceberg.internal.table.TableState;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.actions.RemoveDanglingDeleteFilesAction;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.util.DataFileSet;
import org.apache.iceberg.util.DeleteFileSet;
import org.jspecify.annotations.Nullable;

/** The commits of a rewrite, each checked against the very snapshot that it follows. */
public final class RewriteCommit {
  private final Table table;
  private final TableState start;
  private final boolean useStartingSequenceNumber;
  private final Set<Integer> expiredFields;
  private final TrackedCommits commits;
  private final Conflicts conflicts;
  private final HeldManifests manifests;

  public RewriteCommit(
      FilePlan plan, RewriteOptions options, @Nullable FileEdit edit, TrackedCommits commits) {
    this.expiredFields = edit instanceof FileEdit.Expire expire ? expire.fieldIds() : Set.of();
    this.table = plan.start().table();
    this.start = plan.start();
    this.useStartingSequenceNumber = options.useStartingSequenceNumber();
    this.commits = commits;
    this.conflicts = new Conflicts(plan, options, commits);
    this.manifests = new HeldManifests(commits.table());
  }

  public Conflicts conflicts() {
    return conflicts;
  }

  /** The table as it is now, if the run's files still suit it. */
  public TableState refresh() throws CommitRejectedException {
    try {
      table.refresh();
      return requireUsable(TableState.of(table, start.branch()));
    } catch (RuntimeException e) {
      throw new CommitRejectedException(TrackedCommits.firstLine(e), e);
    }
  }

  /** Iceberg would create a branch that has been dropped, and would not mind an upgrade. */
  private TableState requireUsable(TableState now) {
    ValidationException.check(now.head() != null, "the branch %s is gone", start.branch());
    int version = now.metadata().formatVersion();
    ValidationException.check(
        version < 3 || version == start.metadata().formatVersion(),
        "the table went to format version %s",
        version);
    Optional<String> obstacle = Eligibility.obstacle(table);
    ValidationException.check(obstacle.isEmpty(), "%s", obstacle.orElse(""));
    return now;
  }

  /**
   * The groups that can share a snapshot, whose files all get one sequence number: the oldest
   * group's. Meeting an equality delete a second time does most newer groups no harm.
   */
  public List<Replacement> next(List<Replacement> waiting) {
    long oldest = sequenceNumber(waiting);
    return waiting.stream()
        .filter(
            group ->
                group.start().sequenceNumber() == oldest
                    || !conflicts.dependsOnSequenceNumber(group))
        .toList();
  }

  private static long sequenceNumber(List<Replacement> groups) {
    return groups.stream().mapToLong(group -> group.start().sequenceNumber()).min().orElseThrow();
  }

  /** Fetches what {@link #apply} would otherwise ask the store for one by one. */
  public void readAhead(TableState checked) throws IOException {
    manifests.readAhead(checked);
  }

  /** Swaps the files of groups that have no conflict in the checked state. */
  public CompactionResult apply(List<Replacement> groups, TableState checked)
      throws CommitRejectedException, CommitUnknownException {
    long checkedId = Objects.requireNonNull(checked.head()).snapshotId();
    SnapshotUpdate<?> update =
        expiredFields.isEmpty() ? replace(groups, checkedId) : overwrite(groups, checkedId);
    update.toBranch(start.branch());
    update.validateWith(ancestry -> requireNoConflict(groups));
    List<String> newFiles = new ArrayList<>();
    List<CompactionResult> results = new ArrayList<>();
    for (Replacement group : groups) {
      group.outputs().forEach(output -> newFiles.add(output.location()));
      results.add(group.result().withRemovedDeleteFiles(group.deletionVectors().size()));
    }
    try {
      return CompactionResult.sum(results).withSnapshotIds(commits.commit(update, newFiles));
    } finally {
      manifests.clear();
    }
  }

  private RewriteFiles replace(List<Replacement> groups, long checkedId) {
    RewriteFiles rewrite =
        PromptCommits.of(manifests.table()).newRewrite().validateFromSnapshot(checkedId);
    if (useStartingSequenceNumber) {
      rewrite.dataSequenceNumber(sequenceNumber(groups));
    }
    for (Replacement group : groups) {
      group.inputs().forEach(task -> rewrite.deleteFile(task.file()));
      group.deletionVectors().forEach(rewrite::deleteFile);
      group.outputs().forEach(rewrite::addFile);
    }
    return rewrite;
  }

  /** Incremental readers pass over a replace, so one must not change any value. */
  private OverwriteFiles overwrite(List<Replacement> groups, long checkedId) {
    SequencedOverwrite overwrite =
        PromptCommits.on(new SequencedOverwrite(manifests.table(), checkedId));
    if (useStartingSequenceNumber) {
      overwrite.dataSequenceNumber(sequenceNumber(groups));
    }
    for (Replacement group : groups) {
      overwrite.deleteFiles(
          DataFileSet.of(group.inputs().stream().map(FileScanTask::file).toList()),
          DeleteFileSet.of(group.deletionVectors()));
      group.outputs().forEach(overwrite::addFile);
    }
    return overwrite;
  }

  /** Iceberg calls this before each of its attempts, having just refreshed the table. */
  private boolean requireNoConflict(List<Replacement> groups) {
    Collection<String> reasons;
    try {
      TableState now = requireUsable(TableState.of(table, start.branch()));
      if (!expiredFields.isEmpty()) {
        new ProtectedColumns(now).refuse(expiredFields);
      }
      reasons = conflicts.among(groups, now).values();
    } catch (IOException | RuntimeException e) {
      throw new ValidationException(e, "%s", TrackedCommits.firstLine(e));
    }
    ValidationException.check(reasons.isEmpty(), "%s", reasons.stream().findFirst().orElse(""));
    return true;
  }

  /** Iceberg looks at one snapshot for this, and commits only if the branch is still there. */
  public CompactionResult removeDanglingDeletes()
      throws CommitRejectedException, CommitUnknownException {
    Table tracked =
        TableOverride.of(
            OwnScans.table(table),
            "newRewrite",
            () -> commits.prepare(PromptCommits.of(commits.table()).newRewrite()));
    RemoveDanglingDeleteFilesAction action =
        new RemoveDanglingDeleteFilesAction(tracked).toBranch(start.branch());
    List<DeleteFile> removed = new ArrayList<>();
    List<Long> snapshot =
        commits.commit(
            () -> action.execute().removedDeleteFiles().forEach(removed::add), List.of());
    return CompactionResult.NOTHING
        .withSnapshotIds(snapshot)
        .withRemovedDeleteFiles(removed.size());
  }
}
