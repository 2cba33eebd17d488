package dev.dovetail.iceberg.internal.run;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.ProgressListener;
import dev.dovetail.engine.internal.Interrupts;
import dev.dovetail.iceberg.internal.commit.CommitRejectedException;
import dev.dovetail.iceberg.internal.commit.Replacement;
import dev.dovetail.iceberg.internal.commit.RewriteCommit;
import dev.dovetail.iceberg.internal.commit.TrackedCommits;
import dev.dovetail.iceberg.internal.plan.Eligibility;
import dev.dovetail.iceberg.internal.plan.FilePlan;
import dev.dovetail.iceberg.internal.plan.FilePlanner;
import dev.dovetail.iceberg.internal.plan.RewriteOptions;
import dev.dovetail.iceberg.internal.table.TableState;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;

/** Commits groups as they are written, and has those that are in conflict written again. */
final class CommitLoop {
  /** How often a group is written before other writers are left to have their way. */
  private static final int MOST_WRITES = 4;

  /** How often a commit may find the table changed since the check just before it. */
  private static final int MOST_RACES = 10;

  private final FilePlan plan;
  private final RewriteOptions options;
  private final Table table;
  private final RewriteCommit commit;
  private final RunAccount account;

  CommitLoop(FilePlan plan, RewriteOptions options, RewriteCommit commit, RunAccount account) {
    this.plan = plan;
    this.options = options;
    this.table = plan.start().table();
    this.commit = commit;
    this.account = account;
  }

  void rewrite(Snapshot start, GroupWriter writer, ProgressListener progress) throws IOException {
    List<GroupWriter.Job> jobs =
        plan.groups().stream()
            .map(group -> new GroupWriter.Job(group.fileScanTasks(), start, 1))
            .toList();
    int groupsPerCommit = (jobs.size() - 1) / options.maxCommits() + 1;
    try (GroupQueue<?, Optional<Replacement>> queue = start(writer, jobs, progress)) {
      while (queue.hasNext()) {
        commit(take(queue, groupsPerCommit), writer);
      }
    }
  }

  private GroupQueue<?, Optional<Replacement>> start(
      GroupWriter writer, List<GroupWriter.Job> jobs, ProgressListener progress) {
    return writer.start(
        jobs,
        progress,
        options.partialProgress()
            ? (job, e) -> account.fail(job.files(), TrackedCommits.firstLine(e))
            : null);
  }

  /** The next groups that have something to commit. */
  private List<Replacement> take(GroupQueue<?, Optional<Replacement>> queue, int count)
      throws IOException {
    List<Replacement> taken = new ArrayList<>();
    while (queue.hasNext() && taken.size() < count) {
      Optional<Replacement> written = queue.next();
      if (written.isPresent() && written.get().inputs().isEmpty()) {
        account.add(written.get().result());
      } else {
        written.ifPresent(taken::add);
      }
    }
    return taken;
  }

  private void commit(List<Replacement> batch, GroupWriter writer) throws IOException {
    Set<Replacement> waiting = new LinkedHashSet<>(batch);
    int races = 0;
    try {
      while (!waiting.isEmpty()) {
        TableState now = refresh();
        List<Replacement> together = commit.next(List.copyOf(waiting));
        Map<Replacement, String> conflicts = commit.conflicts().among(together, now);
        if (!conflicts.isEmpty()) {
          waiting.removeAll(conflicts.keySet());
          waiting.addAll(writeAgain(conflicts, now, writer));
        } else if (tryCommit(together, now, writer, ++races < MOST_RACES)) {
          together.forEach(waiting::remove);
        }
      }
    } catch (CommitRejectedException e) {
      account.addRejection(e);
      waiting.forEach(
          group -> account.fail(group.inputs(), "the commit failed: " + e.getMessage()));
      writer.remove(waiting);
    }
  }

  private TableState refresh() throws IOException {
    Interrupts.check();
    return commit.refresh();
  }

  /** False if another writer came in between, so that the groups need another look. */
  private boolean tryCommit(
      List<Replacement> groups, TableState checked, GroupWriter writer, boolean mayRetry)
      throws IOException {
    commit.readAhead(checked);
    writer.keep(groups);
    try {
      account.addCommit(commit.apply(groups, checked));
      return true;
    } catch (CommitRejectedException e) {
      writer.release(groups);
      if (mayRetry && e.isConflict() && hasChangedSince(checked)) {
        return false;
      }
      throw e;
    }
  }

  private boolean hasChangedSince(TableState checked) throws IOException {
    return refresh().metadata().lastUpdatedMillis() != checked.metadata().lastUpdatedMillis()
        || !Objects.equals(TableState.of(table, checked.branch()).head(), checked.head());
  }

  /** Plans the groups anew, from those of their files that are left, and writes them. */
  private List<Replacement> writeAgain(
      Map<Replacement, String> conflicts, TableState now, GroupWriter writer) throws IOException {
    writer.remove(conflicts.keySet());
    List<GroupWriter.Job> jobs = new ArrayList<>();
    for (Map.Entry<Replacement, String> conflict : conflicts.entrySet()) {
      Replacement group = conflict.getKey();
      account.add(CompactionResult.skipping(group.result().skipped()));
      List<FileScanTask> files = remainingFiles(group, now);
      if (!plan.goal().mayBeImproved(files)) {
        files.forEach(task -> account.skip(task, "another writer took the rest of its group"));
      } else if (group.attempt() == MOST_WRITES) {
        account.fail(
            files, "its group was written " + MOST_WRITES + " times, but " + conflict.getValue());
      } else {
        jobs.add(
            new GroupWriter.Job(files, Objects.requireNonNull(now.head()), group.attempt() + 1));
      }
    }
    try (GroupQueue<?, Optional<Replacement>> queue = start(writer, jobs, ProgressListener.NONE)) {
      return take(queue, jobs.size());
    }
  }

  private List<FileScanTask> remainingFiles(Replacement group, TableState now) throws IOException {
    Eligibility eligibility = new Eligibility(table);
    List<FileScanTask> files = new ArrayList<>();
    for (FileScanTask input : group.inputs()) {
      List<FileScanTask> entries = commit.conflicts().entries(input, now);
      Optional<String> obstacle =
          entries.size() == 1
              ? eligibility.obstacle(entries.get(0))
              : Optional.of(entries.isEmpty() ? RewriteRun.REMOVED : FilePlanner.LISTED_TWICE);
      obstacle.ifPresentOrElse(
          reason -> account.skip(input, reason), () -> files.add(entries.get(0)));
    }
    return files;
  }

  void removeDanglingDeletes() throws IOException {
    for (int races = 1; ; races++) {
      try {
        refresh();
        CompactionResult removal = commit.removeDanglingDeletes();
        if (!removal.equals(CompactionResult.NOTHING)) {
          account.addCommit(removal);
        }
        return;
      } catch (CommitRejectedException e) {
        if (!e.isConflict() || races == MOST_RACES) {
          account.fail(List.of(), "dangling deletes were not removed: " + e.getMessage());
          return;
        }
      }
    }
  }
}
