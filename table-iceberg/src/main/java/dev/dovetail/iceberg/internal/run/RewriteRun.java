package dev.dovetail.iceberg.internal.run;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.EngineOptions;
import dev.dovetail.engine.ProgressListener;
import dev.dovetail.iceberg.CommitUnknownException;
import dev.dovetail.iceberg.PathTables;
import dev.dovetail.iceberg.internal.commit.RewriteCommit;
import dev.dovetail.iceberg.internal.commit.TrackedCommits;
import dev.dovetail.iceberg.internal.plan.FilePlan;
import dev.dovetail.iceberg.internal.plan.RewriteOptions;
import dev.dovetail.iceberg.internal.plan.RewriteSpec;
import dev.dovetail.iceberg.internal.rewrite.GroupRewriter;
import dev.dovetail.iceberg.internal.rewrite.GroupRunner;
import dev.dovetail.iceberg.internal.store.Requests;
import dev.dovetail.iceberg.internal.store.TableFiles;
import dev.dovetail.iceberg.internal.table.RunMarker;
import java.io.IOException;
import java.util.Map;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.actions.RewriteFileGroup;

/** One execution of a plan: its estimate, or its rewrites from the first to the last. */
public final class RewriteRun {
  /** Why a file was skipped whose rows may now be in another. */
  public static final String REMOVED = "another writer removed it";

  private final FilePlan plan;
  private final RewriteSpec spec;
  private final RewriteOptions options;
  private final EngineOptions engine;
  private final Table table;
  private final RunAccount account;
  private final CommitLoop commits;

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
    this.account = new RunAccount(table.name(), options);
    TrackedCommits tracked = new TrackedCommits(table, spec.operationId(), snapshotProperties);
    this.commits =
        new CommitLoop(
            plan, options, new RewriteCommit(plan, options, spec.edit(), tracked), account);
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
    return account.result();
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
          commits.rewrite(start, writer, progress);
        }
      }
      if (start != null && options.removeDanglingDeletes()) {
        commits.removeDanglingDeletes();
      }
    } catch (CommitUnknownException e) {
      throw account.explained(e);
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      account.requireNothingCommitted(e);
      throw e;
    }
    return account.finish();
  }

  private int atOnce(GroupRunner runner) {
    int wanted = runner.concurrentGroups(engine);
    // A small group on a store spends its time on three requests in a row. Memory bounds the rest.
    boolean waits = runner instanceof GroupRewriter && TableFiles.isRemote(table.location());
    return options.concurrentGroups(waits ? Math.max(wanted, Requests.THREADS) : wanted);
  }
}
