package dev.dovetail.iceberg.maintenance;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.EngineOptions;
import dev.dovetail.engine.internal.Interrupts;
import dev.dovetail.iceberg.TableCompaction;
import dev.dovetail.iceberg.TableRewrite;
import dev.dovetail.iceberg.cleanup.OrphanRemoval;
import dev.dovetail.iceberg.cleanup.SnapshotExpiry;
import dev.dovetail.iceberg.internal.plan.RewriteOptions;
import dev.dovetail.iceberg.internal.run.Budget;
import dev.dovetail.iceberg.internal.table.WriteProperties;
import dev.dovetail.iceberg.lifecycle.ColdRecompression;
import dev.dovetail.iceberg.lifecycle.ColumnExpiry;
import dev.dovetail.iceberg.lifecycle.EditBuilder;
import dev.dovetail.iceberg.policy.Policies;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.actions.BinPackRewriteFilePlanner;
import org.apache.iceberg.actions.RewriteDataFiles;
import org.apache.iceberg.actions.RewriteFileGroup;
import org.apache.iceberg.util.DeleteFileSet;
import org.apache.iceberg.util.PropertyUtil;

/** The maintenance of one table. A step that fails does not stop the next. */
final class TableUpkeep {
  /** Iceberg's own defaults never rewrite a well-sized file for its equality deletes. */
  private static final Map<String, String> DEFAULTS =
      Map.of(
          BinPackRewriteFilePlanner.DELETE_FILE_THRESHOLD, "5",
          RewriteDataFiles.REMOVE_DANGLING_DELETES, "true",
          RewriteDataFiles.PARTIAL_PROGRESS_ENABLED, "true");

  /** No group is stopped halfway, so under a time limit none may be huge. */
  private static final int TARGET_FILES_PER_TIMED_GROUP = 8;

  /** What all tables of a run share. */
  record Settings(
      Map<String, String> options,
      EngineOptions engine,
      Budget budget,
      boolean timed,
      boolean dryRun) {}

  @FunctionalInterface
  private interface Work {
    void run() throws IOException;
  }

  private final Table table;
  private final Settings settings;
  private final Budget budget;
  private final List<Step> steps = new ArrayList<>();

  TableUpkeep(Table table, Settings settings) {
    this.table = table;
    this.settings = settings;
    this.budget = settings.budget;
  }

  /** As of the last step's commit: a run can be long, and a policy may be withdrawn meanwhile. */
  private Policies policies() {
    return Policies.of(table);
  }

  /** How many fewer data and delete files its readers would open after a compaction. */
  long need() throws IOException {
    long need = 0;
    DeleteFileSet deletes = DeleteFileSet.create();
    for (RewriteFileGroup group : planCompaction(Long.MAX_VALUE).groups()) {
      need += Math.max(1, group.inputFileNum() - group.expectedOutputFiles());
      group.fileScanTasks().forEach(task -> deletes.addAll(task.deletes()));
    }
    return need + deletes.size();
  }

  List<Step> run() throws InterruptedIOException {
    // A key that is misspelled is a policy that someone believes to be in force.
    policies().entries().stream()
        .filter(entry -> !Policies.isKnown(entry.key()))
        .forEach(
            entry -> steps.add(Step.without(Step.Kind.OPEN, Step.Status.DONE, entry.meaning())));
    attempt(Step.Kind.EXPIRE_COLUMNS, this::expireColumns);
    attempt(Step.Kind.COMPACT, this::compact);
    attempt(Step.Kind.RECOMPRESS, this::recompress);
    attempt(Step.Kind.EXPIRE_SNAPSHOTS, this::expireSnapshots);
    attempt(Step.Kind.REMOVE_ORPHAN_FILES, this::removeOrphans);
    return steps;
  }

  private void attempt(Step.Kind kind, Work work) throws InterruptedIOException {
    try {
      if (steps.stream().noneMatch(step -> step.status() == Step.Status.COMMIT_UNKNOWN)) {
        work.run();
      }
    } catch (IOException | RuntimeException | OutOfMemoryError | LinkageError e) {
      steps.add(Step.failed(kind, e));
    }
    Interrupts.check();
  }

  private boolean mayStart(Step.Kind kind) {
    boolean hasTime = budget.hasTime();
    if (!hasTime) {
      steps.add(Step.without(kind, Step.Status.DEFERRED, "the time is up"));
    }
    return hasTime;
  }

  private void expireColumns() throws IOException {
    Map<Duration, List<Integer>> byAge = new TreeMap<>();
    policies()
        .columnTtls()
        .forEach((id, age) -> byAge.computeIfAbsent(age, key -> new ArrayList<>()).add(id));
    for (Map.Entry<Duration, List<Integer>> ttl : byAge.entrySet()) {
      attempt(Step.Kind.EXPIRE_COLUMNS, () -> expire(ttl.getValue(), ttl.getKey()));
    }
  }

  private void expire(List<Integer> fieldIds, Duration age) throws IOException {
    if (mayStart(Step.Kind.EXPIRE_COLUMNS)) {
      ColumnExpiry.Builder expiry = ColumnExpiry.builder(table).olderThan(Instant.now().minus(age));
      fieldIds.forEach(expiry::field);
      steps.add(rewrite(Step.Kind.EXPIRE_COLUMNS, shared(expiry).plan()));
    }
  }

  private <B extends EditBuilder<B>> B shared(B builder) {
    return builder.engine(settings.engine).budget(budget).partialProgress(true);
  }

  private void compact() throws IOException {
    if (!mayStart(Step.Kind.COMPACT)) {
      return;
    }
    table.refresh();
    TableRewrite whole = planCompaction(Long.MAX_VALUE);
    long left = budget.bytesLeft();
    if (whole.inputBytes() <= left) {
      steps.add(rewrite(Step.Kind.COMPACT, whole));
    } else {
      // Smaller groups let a part of the work be done.
      Step part = rewrite(Step.Kind.COMPACT, planCompaction(Math.max(1, left)));
      steps.add(
          part.with(
              Step.Status.DEFERRED,
              "it needs "
                  + whole.inputBytes()
                  + " bytes of the budget, and "
                  + left
                  + " were left"));
    }
  }

  private TableCompaction.Plan planCompaction(long largestGroup) throws IOException {
    Map<String, String> options = new HashMap<>(DEFAULTS);
    options.putAll(settings.options);
    boolean sorts = policies().sortOrder().isPresent();
    long limit =
        PropertyUtil.propertyAsLong(
            options,
            RewriteDataFiles.MAX_FILE_GROUP_SIZE_BYTES,
            settings.timed && !sorts
                ? TARGET_FILES_PER_TIMED_GROUP * targetFileSize(options)
                : RewriteDataFiles.MAX_FILE_GROUP_SIZE_BYTES_DEFAULT);
    options.put(
        RewriteDataFiles.MAX_FILE_GROUP_SIZE_BYTES, Long.toString(Math.min(limit, largestGroup)));
    return TableCompaction.builder(table)
        .strategy(sorts ? "sort" : "binpack")
        .options(options)
        .engine(settings.engine)
        .runner(budget.runners(settings.engine))
        .build()
        .plan();
  }

  private long targetFileSize(Map<String, String> options) {
    return new WriteProperties(table.properties())
        .fileOptions(new RewriteOptions(options).targetFileSize(), unchanged -> {})
        .targetFileSize();
  }

  private void recompress() throws IOException {
    if (policies().coldAfter().isPresent() && mayStart(Step.Kind.RECOMPRESS)) {
      steps.add(rewrite(Step.Kind.RECOMPRESS, shared(ColdRecompression.builder(table)).plan()));
    }
  }

  private Step rewrite(Step.Kind kind, TableRewrite plan) throws IOException {
    if (!settings.dryRun) {
      return Step.of(kind, plan.execute());
    }
    List<RewriteFileGroup> covered =
        plan.groups().stream().filter(group -> budget.take(group.inputFilesSizeInBytes())).toList();
    return new Step(
        kind,
        covered.size() < plan.groups().size() ? Step.Status.DEFERRED : Step.Status.DONE,
        covered.stream().mapToLong(RewriteFileGroup::inputFileNum).sum(),
        covered.stream().mapToLong(RewriteFileGroup::inputFilesSizeInBytes).sum(),
        false,
        List.of(),
        List.of());
  }

  private void expireSnapshots() throws IOException {
    if (policies().expiresSnapshots() && mayStart(Step.Kind.EXPIRE_SNAPSHOTS)) {
      SnapshotExpiry expiry = SnapshotExpiry.builder(table).ageFromReplacement(true).plan();
      SnapshotExpiry.Result result = settings.dryRun ? expiry.preview() : expiry.execute();
      List<String> notes = new ArrayList<>(result.warnings());
      if (!result.snapshots().isEmpty()) {
        notes.add("snapshots: " + result.snapshots().size());
      }
      result.held().values().stream()
          .distinct()
          .forEach(reason -> notes.add("kept a snapshot: " + reason));
      steps.add(
          deletion(
              Step.Kind.EXPIRE_SNAPSHOTS,
              result.files().size(),
              result.bytes(),
              result.changesTable(),
              result.failed(),
              notes));
    }
  }

  private void removeOrphans() throws IOException {
    Optional<Duration> age = policies().orphanAge();
    if (age.isPresent() && mayStart(Step.Kind.REMOVE_ORPHAN_FILES)) {
      OrphanRemoval removal =
          OrphanRemoval.builder(table).olderThan(Instant.now().minus(age.get())).plan();
      OrphanRemoval.Result result = settings.dryRun ? removal.preview() : removal.execute();
      int count = result.orphans().size();
      steps.add(
          deletion(
              Step.Kind.REMOVE_ORPHAN_FILES,
              count,
              result.bytes(),
              count > 0,
              result.failed(),
              Step.counted(result.spared())));
    }
  }

  private Step deletion(
      Step.Kind kind,
      long files,
      long bytes,
      boolean changes,
      List<CompactionResult.Skipped> failed,
      List<String> notes) {
    return new Step(
        kind,
        failed.isEmpty() ? Step.Status.DONE : Step.Status.FAILED,
        files,
        bytes,
        changes && !settings.dryRun,
        List.of(),
        Stream.concat(Step.counted(failed).stream(), notes.stream()).toList());
  }
}
