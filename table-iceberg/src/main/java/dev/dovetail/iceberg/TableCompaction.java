package dev.dovetail.iceberg;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.EngineOptions;
import dev.dovetail.engine.ProgressListener;
import dev.dovetail.engine.WriteOptions;
import dev.dovetail.engine.filter.Condition;
import dev.dovetail.format.order.RowOrder;
import dev.dovetail.iceberg.internal.filter.Filters;
import dev.dovetail.iceberg.internal.plan.FilePlan;
import dev.dovetail.iceberg.internal.plan.FilePlanner;
import dev.dovetail.iceberg.internal.plan.FileSelection;
import dev.dovetail.iceberg.internal.plan.RewriteOptions;
import dev.dovetail.iceberg.internal.plan.RewriteSpec;
import dev.dovetail.iceberg.internal.plan.SortRequest;
import dev.dovetail.iceberg.internal.rewrite.GroupRewriter;
import dev.dovetail.iceberg.internal.rewrite.GroupRunner;
import dev.dovetail.iceberg.internal.run.RewriteRun;
import dev.dovetail.iceberg.internal.table.TableState;
import dev.dovetail.iceberg.internal.table.WritableTables;
import dev.dovetail.iceberg.internal.table.WriteProperties;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.actions.RewriteFileGroup;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/**
 * Compacts the data files of an Iceberg table, as {@code rewrite_data_files} does.
 *
 * <pre>{@code
 * CompactionResult result = TableCompaction.builder(table).build().plan().execute();
 * }</pre>
 *
 * Wrong options are an {@link IllegalArgumentException}. After an {@link IOException} the table is
 * as it was, unless it is a {@link CommitUnknownException} or a {@link PartialCommitException}. A
 * run that could commit only some of its groups lists the others in {@link
 * CompactionResult#failures}.
 */
public final class TableCompaction {
  private final Table table;
  private final Consumer<WriteOptions.Builder> overrides;
  private final EngineOptions engineOptions;
  private final Map<String, String> options;
  private final Map<String, String> snapshotProperties;
  private final Map<String, String> writeProperties;
  private final List<Expression> filters;
  private final List<Condition> conditions;
  private final boolean caseSensitive;
  private final String branch;
  private final SortRequest sort;
  private final FileSelection.@Nullable Factory selection;
  private final GroupRunner.Factory runners;
  private final boolean keepEveryRewrite;
  private final boolean verify;

  private TableCompaction(Builder builder) {
    table = builder.table;
    overrides = builder.overrides;
    engineOptions = builder.engineOptions;
    options = Map.copyOf(builder.options);
    snapshotProperties = Map.copyOf(builder.snapshotProperties);
    writeProperties = Map.copyOf(builder.writeProperties);
    filters = List.copyOf(builder.filters);
    conditions = List.copyOf(builder.conditions);
    caseSensitive = builder.caseSensitive;
    branch = builder.branch;
    sort = builder.sort;
    selection = builder.selection;
    EngineOptions engine = builder.engineOptions;
    runners =
        Objects.requireNonNullElse(
            builder.runners, (target, spec, groups) -> new GroupRewriter(target, spec, engine));
    keepEveryRewrite = builder.keepEveryRewrite;
    verify = builder.verify;
  }

  public static Builder builder(Table table) {
    WritableTables.operations(table);
    return new Builder(table);
  }

  /** Picks and groups the files of the branch's head. It reads manifests, but no data file. */
  public Plan plan() throws IOException {
    try {
      return new Plan();
    } catch (UncheckedIOException | NotFoundException e) {
      throw new IOException(table.name() + ": " + e.getMessage(), e);
    }
  }

  /** The files that one snapshot offers for rewriting. Execute it at most once. */
  public final class Plan implements TableRewrite {
    private final RewriteOptions parsed = new RewriteOptions(options);
    private final FilePlan files;
    private final RewriteSpec spec;
    private final List<String> warnings;
    private final AtomicBoolean executed = new AtomicBoolean();

    private Plan() throws IOException {
      TableState start = TableState.of(table, branch).requireBranch();
      Schema schema = start.metadata().schema();
      Map<String, String> properties = new HashMap<>(table.properties());
      properties.putAll(writeProperties);
      WriteOptions write =
          new WriteProperties(properties).fileOptions(parsed.targetFileSize(), overrides);
      SortRequest.Strategy strategy = sort.resolve(start.metadata(), caseSensitive);
      warnings = strategy.warnings();
      files =
          FilePlanner.plan(
              start,
              filter(schema),
              parsed,
              write.targetFileSize(),
              Objects.requireNonNullElse(selection, strategy.selection()),
              keepEveryRewrite);
      spec =
          new RewriteSpec(
              schema,
              files.goal().specId(),
              write,
              files.goal(),
              UUID.randomUUID().toString(),
              verify,
              strategy.sorting(),
              null,
              !namesCodec());
    }

    private boolean namesCodec() {
      WriteOptions.Builder asked = WriteOptions.builder();
      overrides.accept(asked);
      return asked.build().compression() != null;
    }

    private Expression filter(Schema schema) {
      return Stream.concat(
              filters.stream().map(filter -> Filters.respell(filter, schema, caseSensitive)),
              conditions.stream().map(condition -> Filters.bind(condition, schema, caseSensitive)))
          .reduce(Expressions.alwaysTrue(), Expressions::and);
    }

    /** The order that the groups are sorted in, with columns by name; empty for a bin-pack. */
    public Optional<RowOrder> order() {
      return Optional.ofNullable(spec.sorting())
          .map(sorting -> sorting.order().byNames(spec.schema()));
    }

    @Override
    public List<RewriteFileGroup> groups() {
      return Collections.unmodifiableList(files.groups());
    }

    /** The files that the strategy picked, but whose manifest entries rule a rewrite out. */
    public List<CompactionResult.Skipped> skipped() {
      return Collections.unmodifiableList(files.skipped());
    }

    /** What {@link #execute} would do, going by the files' footers. Nothing is written. */
    @Override
    public CompactionResult estimate() throws IOException {
      return warned(newRun().estimate());
    }

    /** Why each data file of the branch is or is not picked, going by the manifests. */
    public List<FileDecision> explain() throws IOException {
      return explain(CompactionResult.NOTHING);
    }

    /** The same, with what an {@link #estimate} found in the footers. */
    public List<FileDecision> explain(CompactionResult estimate) throws IOException {
      return files.explain(estimate.skipped());
    }

    /**
     * Rewrites every group and commits those that improved. If none did, there is no snapshot.
     *
     * @throws IllegalStateException if this plan was executed before, with whatever outcome
     */
    @Override
    public CompactionResult execute(ProgressListener progress) throws IOException {
      // A second run would take the first one's snapshots for its own.
      if (executed.getAndSet(true)) {
        throw new IllegalStateException("this plan has been executed; make a new one with plan()");
      }
      return warned(newRun().execute(runners, progress));
    }

    private CompactionResult warned(CompactionResult result) {
      return result.withWarnings(
          Stream.concat(warnings.stream(), result.warnings().stream()).toList());
    }

    private RewriteRun newRun() {
      return new RewriteRun(files, spec, parsed, engineOptions, snapshotProperties);
    }
  }

  /** Collects a compaction's options. */
  public static final class Builder {
    private final Table table;
    private final Map<String, String> options = new HashMap<>();
    private final Map<String, String> snapshotProperties = new HashMap<>();
    private final Map<String, String> writeProperties = new HashMap<>();
    private final List<Expression> filters = new ArrayList<>();
    private final List<Condition> conditions = new ArrayList<>();
    private Consumer<WriteOptions.Builder> overrides = unchanged -> {};
    private EngineOptions engineOptions = EngineOptions.defaults();
    private boolean caseSensitive;
    private String branch = SnapshotRef.MAIN_BRANCH;
    private SortRequest sort = SortRequest.NONE;
    private FileSelection.@Nullable Factory selection;
    private GroupRunner.@Nullable Factory runners;
    private boolean keepEveryRewrite;
    private boolean verify;

    private Builder(Table table) {
      this.table = table;
    }

    /**
     * Keeps the run to the files that may hold a matching row. Those files are rewritten whole.
     * Several filters must all match.
     */
    public Builder filter(Expression filter) {
      filters.add(filter);
      return this;
    }

    /** A {@link #filter} in SQL, such as {@code day >= '2024-03-01' AND kind IN ('a', 'b')}. */
    public Builder where(String predicate) {
      conditions.add(Condition.parse(predicate));
      return this;
    }

    /**
     * {@code binpack}, the default, or {@code sort}. Without a {@link #sortOrder}, a sort takes the
     * table's {@link SortPolicy}, or else its sort order.
     */
    public Builder strategy(String name) {
      sort = sort.withStrategy(name);
      return this;
    }

    /**
     * Sorts by keys, as in {@code a, days(b) desc nulls last}, or along a curve, as in {@code
     * hilbert(a, b)}. The table's own settings stay as they are.
     */
    public Builder sortOrder(String order) {
      return sortOrder(RowOrder.parse(order));
    }

    public Builder sortOrder(RowOrder order) {
      sort = sort.withOrder(order);
      return this;
    }

    public Builder sortOrder(SortOrder order) {
      sort = sort.withOrder(order);
      return this;
    }

    /**
     * Whether filters and sort orders must spell columns in their exact case. By default they need
     * not.
     */
    public Builder caseSensitive(boolean on) {
      caseSensitive = on;
      return this;
    }

    /** The branch to compact, which must exist. The default is {@code main}. */
    public Builder branch(String name) {
      branch = name;
      return this;
    }

    /** An entry for the summary of each snapshot that the run makes. */
    public Builder snapshotProperty(String key, String value) {
      snapshotProperties.put(key, value);
      return this;
    }

    /** Changes the options that the table's write properties give, for this run alone. */
    public Builder write(Consumer<WriteOptions.Builder> changes) {
      overrides = changes;
      return this;
    }

    /**
     * Stands in for the table's codec, level or size of files, row groups or pages, for this run.
     */
    public Builder writeProperty(String key, String value) {
      writeProperties.put(key, value);
      return this;
    }

    /**
     * Whether a group is committed even if the table is no better for it, as Spark would. By
     * default it is not, so that repeated runs come to an end.
     */
    public Builder keepEveryRewrite(boolean on) {
      keepEveryRewrite = on;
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

    /** For Dovetail's own modules: another way to choose the files. */
    public Builder selection(FileSelection.Factory factory) {
      selection = factory;
      return this;
    }

    /** For Dovetail's own modules: another place to rewrite the groups than this JVM. */
    public Builder runner(GroupRunner.Factory factory) {
      runners = factory;
      return this;
    }

    public TableCompaction build() {
      return new TableCompaction(this);
    }
  }
}
