package dev.dovetail.iceberg.internal.run;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.EngineOptions;
import dev.dovetail.engine.ProgressListener;
import dev.dovetail.engine.WriteOptions;
import dev.dovetail.iceberg.PathTables;
import dev.dovetail.iceberg.TableRewrite;
import dev.dovetail.iceberg.internal.plan.FileEdit;
import dev.dovetail.iceberg.internal.plan.FilePlan;
import dev.dovetail.iceberg.internal.plan.FilePlanner;
import dev.dovetail.iceberg.internal.plan.FileSelection;
import dev.dovetail.iceberg.internal.plan.RewriteOptions;
import dev.dovetail.iceberg.internal.plan.RewriteSpec;
import dev.dovetail.iceberg.internal.plan.SizeGoal;
import dev.dovetail.iceberg.internal.table.TableState;
import dev.dovetail.iceberg.internal.table.WriteProperties;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.actions.RewriteDataFiles;
import org.apache.iceberg.actions.RewriteFileGroup;
import org.apache.iceberg.expressions.Expression;

/** One {@link FileEdit} of chosen files, through a compaction's own planning and commits. */
public final class EditRun implements TableRewrite {
  /**
   * How the work is done.
   *
   * @param options of {@code rewrite_data_files}, such as those of partial progress
   */
  public record Settings(EngineOptions engine, Map<String, String> options, Budget budget) {}

  private final Settings settings;
  private final RewriteOptions options;
  private final FilePlan files;
  private final RewriteSpec spec;
  private final AtomicBoolean executed = new AtomicBoolean();

  /**
   * @param filter matches some row of each picked file
   */
  public EditRun(
      TableState start,
      Expression filter,
      Predicate<FileScanTask> picked,
      FileEdit edit,
      Settings settings)
      throws IOException {
    this.settings = settings;
    Map<String, String> values = new HashMap<>(settings.options);
    // Changed rows take their lineage's sequence number from the file, so it has to be the
    // commit's.
    if (edit instanceof FileEdit.Expire && start.metadata().formatVersion() >= 3) {
      values.put(RewriteDataFiles.USE_STARTING_SEQUENCE_NUMBER, "false");
    }
    options = new RewriteOptions(values);
    WriteOptions write = writeOptions(start, edit);
    files =
        FilePlanner.plan(
            start,
            filter,
            options,
            write.targetFileSize(),
            (bySize, given) -> new OneByOne(picked),
            true);
    spec = spec(start, write, files.goal(), edit);
  }

  static RewriteSpec spec(TableState start, WriteOptions write, SizeGoal goal, FileEdit edit) {
    return new RewriteSpec(
        start.metadata().schema(),
        goal.specId(),
        write,
        goal,
        UUID.randomUUID().toString(),
        false,
        null,
        edit,
        true);
  }

  /** Without a codec from the table, each file keeps its own, and its pages are copied. */
  public static WriteOptions writeOptions(TableState start, FileEdit edit) {
    Map<String, String> properties = new HashMap<>(start.metadata().properties());
    if (!(edit instanceof FileEdit.Cool)) {
      properties.remove(TableProperties.PARQUET_COMPRESSION);
    }
    return new WriteProperties(properties)
        .fileOptions(
            null,
            builder -> {
              builder.copyRowGroupsOver(0);
              if (edit instanceof FileEdit.Cool cool) {
                builder.compression(cool.compression());
              }
            });
  }

  @Override
  public List<RewriteFileGroup> groups() {
    return Collections.unmodifiableList(files.groups());
  }

  @Override
  public CompactionResult estimate() throws IOException {
    return newRun().estimate();
  }

  @Override
  public CompactionResult execute(ProgressListener progress) throws IOException {
    if (executed.getAndSet(true)) {
      throw new IllegalStateException("this plan has been executed; make a new one with plan()");
    }
    PathTables.requireSafeCommits(files.start().table());
    return newRun().execute(settings.budget.runners(settings.engine), progress);
  }

  /** Whether a data file is one of this run's. */
  public boolean wrote(String location) {
    return location.contains(spec.operationId());
  }

  private RewriteRun newRun() {
    Map<String, String> summary = new HashMap<>();
    if (spec.edit() instanceof FileEdit.Expire expire) {
      summary.put("dovetail.expired-field-ids", new TreeSet<>(expire.fieldIds()).toString());
    }
    return new RewriteRun(files, spec, options, settings.engine, summary);
  }

  private record OneByOne(Predicate<FileScanTask> picked) implements FileSelection {
    @Override
    public List<List<FileScanTask>> groups(
        List<FileScanTask> files, BiConsumer<FileScanTask, String> why) {
      return files.stream().filter(picked).map(List::of).toList();
    }
  }
}
