package dev.dovetail.iceberg;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.EngineOptions;
import dev.dovetail.engine.ProgressListener;
import dev.dovetail.engine.WriteOptions;
import dev.dovetail.iceberg.internal.FilePlanner;
import dev.dovetail.iceberg.internal.GroupOutcome;
import dev.dovetail.iceberg.internal.GroupRewriter;
import dev.dovetail.iceberg.internal.GroupRunner;
import dev.dovetail.iceberg.internal.RewriteCommit;
import dev.dovetail.iceberg.internal.RewriteOptions;
import dev.dovetail.iceberg.internal.RewriteSpec;
import dev.dovetail.iceberg.internal.WriteProperties;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.iceberg.BaseMetadataTable;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.actions.RewriteFileGroup;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.util.DataFileSet;
import org.jspecify.annotations.Nullable;

/**
 * Bin-packs the data files of an Iceberg table, as {@code rewrite_data_files} does, in one commit.
 *
 * <pre>{@code
 * CompactionResult result = TableCompaction.builder(table).build().plan().execute();
 * }</pre>
 *
 * Wrong options are an {@link IllegalArgumentException}. After an {@link IOException} the table is
 * as it was, unless it is a {@link CommitUnknownException}.
 */
public final class TableCompaction {
  private final Table table;
  private final Consumer<WriteOptions.Builder> overrides;
  private final EngineOptions engineOptions;
  private final Map<String, String> options;
  private final boolean verify;

  private TableCompaction(Builder builder) {
    table = builder.table;
    overrides = builder.overrides;
    engineOptions = builder.engineOptions;
    options = Map.copyOf(builder.options);
    verify = builder.verify;
  }

  public static Builder builder(Table table) {
    if (table instanceof BaseMetadataTable
        || (table instanceof HasTableOperations stored
            && stored.operations() instanceof StaticTableOperations)) {
      throw new IllegalArgumentException(
          table.name() + " is a read-only view of a table's metadata; name the table itself");
    }
    return new Builder(table);
  }

  /** Picks and groups the files of the current snapshot. It reads manifests, but no data file. */
  public Plan plan() throws IOException {
    try {
      return new Plan();
    } catch (UncheckedIOException | NotFoundException e) {
      throw new IOException(table.name() + ": " + e.getMessage(), e);
    }
  }

  /** The files that one snapshot offers for rewriting. Execute it at most once. */
  public final class Plan {
    private final List<RewriteFileGroup> groups = new ArrayList<>();
    private final CompactionResult leftAlone;
    private final @Nullable RewriteCommit commit;
    private final RewriteSpec spec;
    private final AtomicBoolean executed = new AtomicBoolean();

    private Plan() throws IOException {
      Snapshot start = table.currentSnapshot();
      RewriteOptions parsed = new RewriteOptions(options);
      WriteOptions write =
          new WriteProperties(table.properties()).fileOptions(parsed.targetFileSize(), overrides);
      FilePlanner planner = new FilePlanner(table, start, parsed, write.targetFileSize());
      if (start == null) {
        commit = null;
      } else {
        commit = new RewriteCommit(table, start, parsed.useStartingSequenceNumber());
        groups.addAll(planner.groups());
      }
      spec =
          new RewriteSpec(
              table.schema(),
              table.spec().specId(),
              write,
              planner.goal(),
              commit == null ? "" : commit.operationId(),
              verify);
      leftAlone = CompactionResult.skipping(planner.skipped());
    }

    public long inputBytes() {
      return groups.stream().mapToLong(RewriteFileGroup::inputFilesSizeInBytes).sum();
    }

    /** What {@link #execute} would do, going by the files' footers. Nothing is written. */
    public CompactionResult estimate() throws IOException {
      List<CompactionResult> parts = new ArrayList<>(List.of(leftAlone));
      if (!groups.isEmpty()) {
        try (GroupRewriter rewriter = new GroupRewriter(table, spec, engineOptions)) {
          for (RewriteFileGroup group : groups) {
            parts.add(rewriter.estimate(group.fileScanTasks()));
          }
        }
      }
      return CompactionResult.sum(parts);
    }

    public CompactionResult execute() throws IOException {
      return execute(ProgressListener.NONE);
    }

    /**
     * Rewrites every group and commits those that improved. If none did, there is no snapshot.
     *
     * @throws IllegalStateException if this plan was executed before, with whatever outcome
     */
    public CompactionResult execute(ProgressListener progress) throws IOException {
      // A second run would pick the first one's file names, which a snapshot may now hold.
      if (executed.getAndSet(true)) {
        throw new IllegalStateException("this plan has been executed; make a new one with plan()");
      }
      List<CompactionResult> parts = new ArrayList<>(List.of(leftAlone));
      List<RewriteFileGroup> replacements = new ArrayList<>();
      if (!groups.isEmpty()) {
        try (GroupRunner runner = new GroupRewriter(table, spec, engineOptions)) {
          for (RewriteFileGroup group : groups) {
            GroupOutcome outcome = runner.rewrite(group.fileScanTasks(), progress);
            parts.add(outcome.result());
            if (!outcome.replaced().isEmpty()) {
              replacements.add(replacement(group, outcome));
            }
          }
        } catch (IOException | RuntimeException failure) {
          replacements.forEach(
              group -> group.addedFiles().forEach(file -> table.io().deleteFile(file.location())));
          throw failure;
        }
      }
      CompactionResult result = CompactionResult.sum(parts);
      return commit == null || replacements.isEmpty()
          ? result
          : result.withSnapshotIds(commit.apply(replacements));
    }

    private static RewriteFileGroup replacement(RewriteFileGroup group, GroupOutcome outcome) {
      DataFileSet replaced = DataFileSet.of(outcome.replaced());
      RewriteFileGroup replacement =
          FilePlanner.withTasks(
              group,
              group.fileScanTasks().stream()
                  .filter(task -> replaced.contains(task.file()))
                  .toList());
      replacement.setOutputFiles(DataFileSet.of(outcome.added()));
      return replacement;
    }
  }

  /** Collects a compaction's options. */
  public static final class Builder {
    private final Table table;
    private final Map<String, String> options = new HashMap<>();
    private Consumer<WriteOptions.Builder> overrides = unchanged -> {};
    private EngineOptions engineOptions = EngineOptions.defaults();
    private boolean verify;

    private Builder(Table table) {
      this.table = table;
    }

    /** Changes the options that the table's write properties give, for this run alone. */
    public Builder write(Consumer<WriteOptions.Builder> changes) {
      overrides = changes;
      return this;
    }

    public Builder engine(EngineOptions value) {
      engineOptions = value;
      return this;
    }

    /** An option of {@code rewrite_data_files}, such as {@code min-input-files}. */
    public Builder option(String key, String value) {
      options.put(key, value);
      return this;
    }

    public Builder options(Map<String, String> values) {
      options.putAll(values);
      return this;
    }

    /** Whether Iceberg's own reader compares the new files with the old before the commit. */
    public Builder verify(boolean on) {
      verify = on;
      return this;
    }

    public TableCompaction build() {
      return new TableCompaction(this);
    }
  }
}
