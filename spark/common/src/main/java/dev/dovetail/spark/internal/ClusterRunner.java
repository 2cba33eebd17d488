package dev.dovetail.spark.internal;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.EngineOptions;
import dev.dovetail.engine.ProgressListener;
import dev.dovetail.engine.internal.Tiers;
import dev.dovetail.iceberg.internal.plan.RewriteOptions;
import dev.dovetail.iceberg.internal.plan.RewriteSpec;
import dev.dovetail.iceberg.internal.plan.SortSelection;
import dev.dovetail.iceberg.internal.rewrite.GroupOutcome;
import dev.dovetail.iceberg.internal.rewrite.GroupRunner;
import dev.dovetail.iceberg.internal.rewrite.NewFiles;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.actions.RewriteFileGroup;
import org.apache.iceberg.spark.source.SerializableTableWithSize;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;

/** Rewrites each group in Spark jobs of its own, with about one task for each new file. */
final class ClusterRunner implements GroupRunner {
  /** Waiting jobs are what makes dynamic allocation ask for executors. */
  private static final int LEAST_JOBS = 64;

  /** Each job keeps a thread of the driver waiting. */
  private static final int MOST_JOBS = 2048;

  private final JavaSparkContext context;
  private final Table table;
  private final RewriteSpec spec;
  private final Consumer<List<CompactionResult.Skipped>> onDeclined;
  private final Layout.Rules layouts;
  private final Broadcast<Table> sharedTable;
  private final Jobs jobs;
  private final List<String> tiers = Tiers.load(Set.of()).names();
  private final Map<String, String> groupNameOfFile = new HashMap<>();
  private final int concurrentGroups;
  private final TaskShare share;

  /**
   * @param onDeclined hears of the files that turn out to be none that Dovetail can take
   */
  ClusterRunner(
      SparkSession spark,
      Table table,
      RewriteSpec spec,
      List<RewriteFileGroup> groups,
      RewriteOptions options,
      Consumer<List<CompactionResult.Skipped>> onDeclined) {
    this.context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    this.table = table;
    this.spec = spec;
    this.onDeclined = onDeclined;
    layouts =
        new Layout.Rules(
            Objects.requireNonNull(table.specs().get(spec.outputSpecId())),
            spec.options().targetFileSize(),
            spec.sorting() != null,
            new Settings(spark).shuffleGroupsOver(),
            PropertyUtil.propertyAsDouble(options.values(), SortSelection.COMPRESSION_FACTOR, 1));
    sharedTable = context.broadcast(SerializableTableWithSize.copyOf(table));
    jobs = new Jobs(context);
    for (int i = 0; i < groups.size(); i++) {
      String name = "group " + (i + 1) + " of " + groups.size();
      groups
          .get(i)
          .fileScanTasks()
          .forEach(task -> groupNameOfFile.put(task.file().location(), name));
    }
    Cores cores = Cores.of(context.sc());
    concurrentGroups = Math.min(MOST_JOBS, Math.max(LEAST_JOBS, 2 * cores.slots()));
    share =
        cores.shareOf(
            groups.stream()
                .map(group -> layouts.of(group.fileScanTasks()).mostTasks())
                .sorted(Comparator.reverseOrder())
                .limit(options.concurrentGroups(concurrentGroups))
                .mapToLong(Integer::longValue)
                .sum());
  }

  @Override
  public int concurrentGroups(EngineOptions engine) {
    return concurrentGroups;
  }

  @Override
  public GroupOutcome rewrite(List<FileScanTask> files, ProgressListener progress)
      throws IOException {
    Meters meters = new Meters(context.sc(), tiers);
    GroupTasks tasks = new GroupTasks(sharedTable, spec, share, meters);
    try {
      GroupOutcome outcome =
          new GroupJobs(context, jobs, tasks, describe(files)).run(layouts.of(files));
      onDeclined.accept(outcome.result().skipped());
      progress.advance(Slices.bytes(files));
      return outcome;
    } catch (IOException | RuntimeException e) {
      NewFiles.remove(table.io(), meters.writtenFiles());
      throw e;
    }
  }

  private String describe(List<FileScanTask> files) {
    FileScanTask first = files.get(0);
    boolean isOnePartition =
        layouts.output().isPartitioned()
            && files.stream().allMatch(task -> task.file().specId() == spec.outputSpecId());
    return files.size()
        + " files of "
        + table.name()
        + " ("
        + groupNameOfFile.get(first.file().location())
        + (isOnePartition ? ", " + first.spec().partitionToPath(first.partition()) : "")
        + ")";
  }

  /**
   * Spark drops the broadcast once no task, not even a killed one that is cleaning up, needs it.
   */
  @Override
  public void close() {}
}
