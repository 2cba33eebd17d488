package dev.dovetail.iceberg.internal;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.EngineOptions;
import dev.dovetail.engine.ProgressListener;
import dev.dovetail.engine.internal.Interrupts;
import dev.dovetail.iceberg.CommitUnknownException;
import dev.dovetail.iceberg.PartialCommitException;
import dev.dovetail.iceberg.PathTables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.actions.RewriteFileGroup;
import org.jspecify.annotations.Nullable;

/** One execution of a plan: it has the groups written, commits them, and keeps the account. */
public final class RewriteRun {
  /** Why a file was skipped whose rows may now be in another. */
  public static final String REMOVED = "another writer removed it";

  /** How often a group is written before other writers are left to have their way. */
  private static final int MOST_WRITES = 4;

  /** How often a commit may find the table changed since the check just before it. */
  private static final int MOST_RACES = 10;

  private final FilePlan plan;
  private final RewriteSpec spec;
  private final RewriteOptions options;
  private final EngineOptions engine;
  private final Table table;
  private final RewriteCommit commit;
  private final List<CompactionResult> account = Collections.synchronizedList(new ArrayList<>());
  private boolean committed;
  private int failedCommits;

  public RewriteRun(
      FilePlan plan,
      RewriteSpec spec,
      RewriteOptions options,
      EngineOptions engine,
      Map<String, String> snapshotProperties) {
    this.plan = plan;
    this.spec = spec;
    this.options = options;
    this.engine = engine;
    this.table = plan.start().table();
    this.commit =
        new RewriteCommit(
            plan,
            options,
            spec.edit(),
            new TrackedCommits(table, spec.operationId(), snapshotProperties));
    account.add(CompactionResult.skipping(plan.skipped()));
  }

  public CompactionResult estimate() throws IOException {
    if (!plan.groups().isEmpty()) {
      try (GroupRewriter rewriter = new GroupRewriter(table, spec, engine);
          GroupQueue<RewriteFileGroup, CompactionResult> queue =
              new GroupQueue<>(
                  plan.groups(), atOnce(rewriter), group -> estimate(rewriter, group))) {
        while (queue.hasNext()) {
          account.add(queue.next());
        }
      }
    }
    return result();
  }

  private static CompactionResult estimate(GroupRewriter rewriter, RewriteFileGroup group)
      throws IOException {
    CompactionResult estimate = rewriter.estimate(group.fileScanTasks());
    return estimate.before().files() == 0
        ? estimate
        : estimate.withRemovedDeleteFiles(group.danglingDVs().size());
  }

  public CompactionResult execute(GroupRunner.Factory runners, ProgressListener progress)
      throws IOException {
    PathTables.requireSafeCommits(table);
    Snapshot start = plan.start().head();
    try {
      if (start != null && !plan.groups().isEmpty()) {
        GroupRunner runner = runners.open(table, spec, plan.groups());
        RunMarker marker = RunMarker.rewriting(table, start.snapshotId());
        try (marker;
            GroupWriter writer = new GroupWriter(table.io(), runner, atOnce(runner))) {
          rewrite(start, writer, progress);
        }
      }
      if (start != null && options.removeDanglingDeletes()) {
        removeDanglingDeletes();
      }
    } catch (CommitUnknownException e) {
      throw committed
          ? new CommitUnknownException(e.getMessage() + ". " + progressSoFar(), e.keptFiles(), e)
          : e;
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      if (!committed) {
        throw e;
      }
      throw new PartialCommitException(
          table.name() + ": " + TrackedCommits.firstLine(e) + ". " + progressSoFar(), result(), e);
    }
    return finish();
  }

  private CompactionResult finish() throws IOException {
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
          table.name()
              + ": "
              + failedCommits
              + " of the commits failed, more than partial-progress.max-failed-commits allows: "
              + reason,
          result,
          null);
    }
    return result;
  }

  private int atOnce(GroupRunner runner) {
    int wanted = runner.concurrentGroups(engine);
    // A small group on a store spends its time on three requests in a row. Memory bounds the rest.
    boolean waits = runner instanceof GroupRewriter && TableFiles.isRemote(table.location());
    return options.concurrentGroups(waits ? Math.max(wanted, Requests.THREADS) : wanted);
  }

  private void rewrite(Snapshot start, GroupWriter writer, ProgressListener progress)
      throws IOException {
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
            ? (job, e) -> fail(job.files(), TrackedCommits.firstLine(e))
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
      if (!options.partialProgress() && !committed) {
        throw nothingCommitted(TrackedCommits.firstLine(e), e);
      }
      failedCommits++;
      waiting.forEach(group -> fail(group.inputs(), "the commit failed: " + e.getMessage()));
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
      account.add(commit.apply(groups, checked));
      committed = true;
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
        files.forEach(task -> skip(task, "another writer took the rest of its group"));
      } else if (group.attempt() == MOST_WRITES) {
        fail(files, "its group was written " + MOST_WRITES + " times, but " + conflict.getValue());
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
              : Optional.of(entries.isEmpty() ? REMOVED : FilePlanner.LISTED_TWICE);
      obstacle.ifPresentOrElse(reason -> skip(input, reason), () -> files.add(entries.get(0)));
    }
    return files;
  }

  private void removeDanglingDeletes() throws IOException {
    for (int races = 1; ; races++) {
      try {
        refresh();
        CompactionResult removal = commit.removeDanglingDeletes();
        committed |= !removal.equals(CompactionResult.NOTHING);
        account.add(removal);
        return;
      } catch (CommitRejectedException e) {
        if (!e.isConflict() || races == MOST_RACES) {
          fail(List.of(), "dangling deletes were not removed: " + e.getMessage());
          return;
        }
      }
    }
  }

  private void skip(FileScanTask task, String reason) {
    account.add(
        CompactionResult.skipping(
            List.of(new CompactionResult.Skipped(task.file().location(), reason))));
  }

  private void fail(List<FileScanTask> files, String reason) {
    account.add(
        CompactionResult.failing(
            files.stream().map(task -> task.file().location()).toList(), reason));
  }

  private CompactionResult result() {
    return CompactionResult.sum(List.copyOf(account));
  }

  private String progressSoFar() {
    return "These snapshots were committed before: " + result().snapshotIds();
  }

  private IOException nothingCommitted(String reason, @Nullable Throwable cause) {
    return new IOException(
        table.name() + ": nothing was committed, so run the compaction again: " + reason, cause);
  }
}
