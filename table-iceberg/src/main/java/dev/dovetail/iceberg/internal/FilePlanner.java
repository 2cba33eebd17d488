package dev.dovetail.iceberg.internal;

import dev.dovetail.engine.CompactionResult;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.actions.BinPackRewriteFilePlanner;
import org.apache.iceberg.actions.RewriteFileGroup;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Iceberg's bin-pack planner, kept away from the files whose manifest entries rule a rewrite out.
 */
public final class FilePlanner extends BinPackRewriteFilePlanner {
  /** Rows that arrived together stay together, and every run packs the same way. */
  private static final Comparator<FileScanTask> OLDEST_FIRST =
      Comparator.comparing(
          FileScanTask::file,
          Comparator.comparing(DataFile::dataSequenceNumber, Comparator.nullsFirst(Long::compare))
              .thenComparing(DataFile::location));

  private final Eligibility eligibility;
  private final SizeGoal goal;
  private final List<CompactionResult.Skipped> skipped = new ArrayList<>();
  private final Set<String> listed = new HashSet<>();
  private final Set<String> listedTwice = new HashSet<>();

  public FilePlanner(
      Table table, @Nullable Snapshot start, RewriteOptions options, long targetFileSize) {
    super(
        withNanCounts(table),
        Expressions.alwaysTrue(),
        start == null ? null : start.snapshotId(),
        true);
    options.requireKnown(validOptions());
    eligibility = new Eligibility(table);
    goal = options.goal(targetFileSize);
    Map<String, String> values = new HashMap<>(options.values());
    values.put(TARGET_FILE_SIZE_BYTES, Long.toString(targetFileSize));
    try {
      init(values);
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(
          "one of the options " + options.values() + " must be a number: " + e.getMessage(), e);
    }
  }

  /** The planner's own scan drops all column metrics. */
  private static Table withNanCounts(Table table) {
    List<String> floats = new ArrayList<>();
    for (Types.NestedField field : TypeUtil.indexById(table.schema().asStruct()).values()) {
      if (field.type().typeId() == Type.TypeID.FLOAT
          || field.type().typeId() == Type.TypeID.DOUBLE) {
        floats.add(table.schema().findColumnName(field.fieldId()));
      }
    }
    return floats.isEmpty()
        ? table
        : TableOverride.of(table, "newScan", () -> table.newScan().includeColumnStats(floats));
  }

  public List<RewriteFileGroup> groups() throws IOException {
    List<RewriteFileGroup> groups = new ArrayList<>();
    try (CloseableIterable<RewriteFileGroup> planned = plan().groups()) {
      for (RewriteFileGroup group : planned) {
        List<FileScanTask> tasks = new ArrayList<>();
        for (FileScanTask task : group.fileScanTasks()) {
          // A commit removes every entry with a path, even one whose rows were not rewritten.
          if (listedTwice.contains(task.file().location())) {
            skip(task, "the table lists it more than once");
          } else {
            tasks.add(task);
          }
        }
        if (!tasks.isEmpty()) {
          groups.add(withTasks(group, tasks));
        }
      }
    }
    return groups;
  }

  /** The files that {@link #groups} would have picked but had to leave out. */
  public List<CompactionResult.Skipped> skipped() {
    return List.copyOf(skipped);
  }

  public SizeGoal goal() {
    return goal;
  }

  @Override
  protected Iterable<List<FileScanTask>> planFileGroups(Iterable<FileScanTask> partition) {
    List<FileScanTask> eligible = new ArrayList<>();
    for (FileScanTask task : partition) {
      if (!listed.add(task.file().location())) {
        listedTwice.add(task.file().location());
      }
      Optional<String> obstacle = eligibility.obstacle(task);
      if (obstacle.isEmpty()) {
        eligible.add(task);
      } else if (goal.rewriteAll() || filterFiles(List.of(task)).iterator().hasNext()) {
        skip(task, obstacle.get());
      }
    }
    eligible.sort(OLDEST_FIRST);
    return super.planFileGroups(eligible);
  }

  private void skip(FileScanTask task, String reason) {
    skipped.add(new CompactionResult.Skipped(task.file().location(), reason));
  }

  public static RewriteFileGroup withTasks(RewriteFileGroup group, List<FileScanTask> tasks) {
    return new RewriteFileGroup(
        group.info(),
        tasks,
        group.outputSpecId(),
        group.maxOutputFileSize(),
        group.inputSplitSize(),
        group.expectedOutputFiles());
  }
}
