package dev.dovetail.engine.folder;

import dev.dovetail.engine.CompactionPlan;
import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.EngineOptions;
import dev.dovetail.engine.ProgressListener;
import dev.dovetail.engine.Verifier;
import dev.dovetail.engine.WriteOptions;
import dev.dovetail.engine.folder.internal.ColumnChanges;
import dev.dovetail.engine.folder.internal.CopyPlan;
import dev.dovetail.engine.folder.internal.FolderJob;
import dev.dovetail.engine.folder.internal.FolderOrder;
import dev.dovetail.engine.folder.internal.inplace.InPlacePlan;
import dev.dovetail.engine.folder.internal.schema.ColumnName;
import dev.dovetail.format.io.Location;
import dev.dovetail.format.order.KeyTransform;
import dev.dovetail.format.order.RowOrder;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites Parquet files and folders into a new folder, without changing them, or {@link #inPlace}.
 *
 * <pre>{@code
 * CompactionResult result = FolderCompaction.builder(List.of(in), out).build().plan().execute();
 * }</pre>
 *
 * <p>Wrong usage is an {@link IllegalArgumentException}, and failure an {@link IOException}. After
 * either, and after an interrupt, no output is left.
 */
public final class FolderCompaction {
  /** Where the files come from, and where they go. */
  private interface Planner {
    CompactionPlan plan(FolderJob job) throws IOException;
  }

  private final Planner planner;
  private final FolderJob job;

  private FolderCompaction(Builder builder) {
    planner = builder.planner;
    job =
        new FolderJob(
            builder.write,
            builder.engine,
            new ColumnChanges(builder.drops, builder.bloomFilters, builder.mergeSchemas),
            builder.order,
            builder.verifier);
  }

  /** The inputs are files or folders. The output must be a new or empty folder outside them. */
  public static Builder builder(List<Path> inputs, Path output) {
    return builder(inputs.stream().map(Location::of).toList(), Location.of(output));
  }

  /** The same on any stores. */
  public static Builder builder(List<Location> inputs, Location output) {
    if (inputs.isEmpty()) {
      throw new IllegalArgumentException("name at least one file or folder to compact");
    }
    List<Location> paths = List.copyOf(inputs);
    return new Builder(job -> CopyPlan.of(paths, output, job));
  }

  /**
   * Replaces the files under a folder that need work. A failure leaves the folder as it was, unless
   * it is an {@link UnfinishedSwapException}. See also {@link InPlaceUndo}.
   */
  public static Builder inPlace(Path folder, InPlaceOptions options) {
    return inPlace(Location.of(folder), options);
  }

  /** The same on any store that can rename and lock files. */
  public static Builder inPlace(Location folder, InPlaceOptions options) {
    return new Builder(job -> InPlacePlan.of(folder, options, job));
  }

  /** Lists the inputs. It reads no footer and writes nothing. */
  public Plan plan() throws IOException {
    return new Plan(planner.plan(job));
  }

  /** The files to compact, as they were when listed. */
  public static final class Plan implements CompactionPlan {
    private final CompactionPlan plan;

    private Plan(CompactionPlan plan) {
      this.plan = plan;
    }

    @Override
    public long inputBytes() {
      return plan.inputBytes();
    }

    @Override
    public CompactionResult estimate() throws IOException {
      return plan.estimate();
    }

    /**
     * Writes, verifies if asked to, and publishes the output.
     *
     * @throws InterruptedIOException if the thread is interrupted before the output is published
     */
    @Override
    public CompactionResult execute(ProgressListener progress) throws IOException {
      try {
        return plan.execute(progress);
      } catch (ClosedByInterruptException e) {
        InterruptedIOException interrupted = new InterruptedIOException("interrupted");
        interrupted.initCause(e);
        throw interrupted;
      }
    }
  }

  /** Collects the options of a compaction. */
  public static final class Builder {
    private final Planner planner;
    private WriteOptions write = WriteOptions.defaults();
    private EngineOptions engine = EngineOptions.defaults();
    private List<ColumnName> drops = List.of();
    private List<ColumnName> bloomFilters = List.of();
    private boolean mergeSchemas;
    private @Nullable FolderOrder order;
    private @Nullable Verifier verifier;

    private Builder(Planner planner) {
      this.planner = planner;
    }

    public Builder write(WriteOptions options) {
      write = options;
      return this;
    }

    public Builder engine(EngineOptions options) {
      engine = options;
      return this;
    }

    /** Fields to leave out, such as {@code email}, {@code address.zip} or {@code `a.b`}. */
    public Builder dropColumns(List<String> names) {
      drops = parse(names);
      return this;
    }

    /** Fields to give a bloom filter, named as for {@link #dropColumns}. */
    public Builder bloomFilters(List<String> names) {
      bloomFilters = parse(names);
      return this;
    }

    /** Whether files of one folder that differ in columns, nullability or width share outputs. */
    public Builder mergeSchemas(boolean merge) {
      mergeSchemas = merge;
      return this;
    }

    /**
     * Sorts each folder's rows: {@code a, b desc}, {@code zorder(a, b)} or {@code hilbert(a, b)}.
     */
    public Builder sortOrder(String text) {
      return sortOrder(RowOrder.parse(text), KeyTransform.Source.NONE);
    }

    /**
     * The same with transforms, such as those of {@code dev.dovetail.iceberg.IcebergTransforms}.
     */
    public Builder sortOrder(RowOrder value, KeyTransform.Source transforms) {
      order = new FolderOrder(value, transforms);
      return this;
    }

    /** Has every output compared with its inputs before anything is published. */
    public Builder verifier(Verifier value) {
      verifier = value;
      return this;
    }

    public FolderCompaction build() {
      return new FolderCompaction(this);
    }

    private static List<ColumnName> parse(List<String> names) {
      return names.stream().map(ColumnName::new).toList();
    }
  }
}
