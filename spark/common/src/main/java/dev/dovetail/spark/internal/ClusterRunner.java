package dev.dovetail.spark.internal;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.EngineOptions;
import dev.dovetail.engine.ProgressListener;
import dev.dovetail.engine.internal.Tiers;
import dev.dovetail.iceberg.internal.GroupOutcome;
import dev.dovetail.iceberg.internal.GroupRunner;
import dev.dovetail.iceberg.internal.ImpliedPartitions;
import dev.dovetail.iceberg.internal.NewFiles;
import dev.dovetail.iceberg.internal.RewriteSpec;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.actions.RewriteFileGroup;
import org.apache.iceberg.spark.source.SerializableTableWithSize;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;

/** Rewrites each group in a Spark job of its own, with about one task for each new file. */
final class ClusterRunner implements GroupRunner {
  /** Waiting jobs are what makes dynamic allocation ask for executors. */
  private static final int LEAST_JOBS = 64;

  /** Each job keeps a thread of the driver waiting. */
  private static final int MOST_JOBS = 2048;

  private final JavaSparkContext context;
  private final Table table;
  private final RewriteSpec spec;
  private final Consumer<List<CompactionResult.Skipped>> onDeclined;
  private final Broadcast<Table> sharedTable;
  private final List<String> tiers = Tiers.load(Set.of()).names();
  private final Jobs jobs;
  private final int concurrentGroups;
  private final TaskShare share;
  private final Map<String, RewriteFileGroup> groupOfFile = new HashMap<>();
  private final int groupCount;

  /**
   * @param groupLimit the most groups at once that the caller allows
   * @param onDeclined hears of the files that turned out to be none that Dovetail can take
   */
  ClusterRunner(
      SparkContext spark,
      Table table,
      RewriteSpec spec,
      List<RewriteFileGroup> groups,
      int groupLimit,
      Consumer<List<CompactionResult.Skipped>> onDeclined) {
    this.context = JavaSparkContext.fromSparkContext(spark);
    this.table = table;
    this.spec = spec;
    this.onDeclined = onDeclined;
    sharedTable = context.broadcast(SerializableTableWithSize.copyOf(table));
    jobs = new Jobs(context);
    groupCount = groups.size();
    for (RewriteFileGroup group : groups) {
      group.fileScanTasks().forEach(task -> groupOfFile.put(task.file().location(), group));
    }
    Cores cores = Cores.of(spark);
    concurrentGroups = Math.min(MOST_JOBS, Math.max(LEAST_JOBS, 2 * cores.slots()));
    share =
        cores.shareOf(
            groups.stream()
                .map(group -> slices(group.fileScanTasks()).size())
                .sorted(Comparator.reverseOrder())
                .limit(groupLimit)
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
    List<byte[]> slices = slices(files).stream().map(Packed::pack).toList();
    List<GroupOutcome> parts = new ArrayList<>();
    try {
      for (byte[] part :
          jobs.collect(
              context.parallelize(slices, slices.size()).map(tasks::rewrite), describe(files))) {
        parts.add(Packed.unpack(part, GroupOutcome.class));
      }
    } catch (IOException | RuntimeException e) {
      NewFiles.remove(table.io(), meters.writtenFiles());
      throw e;
    }
    GroupOutcome outcome =
        new GroupOutcome(
            parts.stream().flatMap(part -> part.replaced().stream()).toList(),
            parts.stream().flatMap(part -> part.added().stream()).toList(),
            CompactionResult.sum(parts.stream().map(GroupOutcome::result).toList()));
    onDeclined.accept(outcome.result().skipped());
    progress.advance(Slices.bytes(files));
    return outcome;
  }

  private List<List<FileScanTask>> slices(List<FileScanTask> files) {
    List<ImpliedPartitions.Part> partitions =
        ImpliedPartitions.of(files, table.specs().get(spec.outputSpecId()));
    if (spec.sorting() != null || partitions.isEmpty()) {
      return List.of(files);
    }
    return partitions.stream()
        .flatMap(
            partition -> Slices.of(partition.tasks(), spec.options().targetFileSize()).stream())
        .toList();
  }

  private String describe(List<FileScanTask> files) {
    FileScanTask first = files.get(0);
    RewriteFileGroup group = Objects.requireNonNull(groupOfFile.get(first.file().location()));
    String partition =
        first.spec().isPartitioned() && first.spec().specId() == spec.outputSpecId()
            ? ", " + first.spec().partitionToPath(first.partition())
            : "";
    return String.format(
        Locale.ROOT,
        "Dovetail: rewriting %d files of %s (group %d of %d%s)",
        files.size(),
        table.name(),
        group.info().globalIndex(),
        groupCount,
        partition);
  }

  /**
   * Spark drops the broadcast once no task, not even a killed one that is cleaning up, needs it.
   */
  @Override
  public void close() {}
}
