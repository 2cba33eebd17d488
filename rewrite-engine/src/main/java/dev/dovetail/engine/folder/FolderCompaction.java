package dev.dovetail.engine.folder;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.EngineOptions;
import dev.dovetail.engine.ProgressListener;
import dev.dovetail.engine.RewriteEngine;
import dev.dovetail.engine.Verifier;
import dev.dovetail.engine.WriteOptions;
import dev.dovetail.engine.folder.internal.ColumnChanges;
import dev.dovetail.engine.folder.internal.FolderRun;
import dev.dovetail.engine.folder.internal.Staging;
import dev.dovetail.engine.folder.internal.schema.ColumnName;
import dev.dovetail.format.io.SourceFile;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites Parquet files and folders into a new folder. The inputs are never changed.
 *
 * <pre>{@code
 * CompactionResult result = FolderCompaction.builder(List.of(in), out).build().plan().execute();
 * }</pre>
 *
 * <p>Wrong usage is an {@link IllegalArgumentException}, and failure an {@link IOException}. After
 * either, and after an interrupt, no output is left.
 */
public final class FolderCompaction {
  private final List<Path> inputs;
  private final Path output;
  private final WriteOptions write;
  private final EngineOptions engine;
  private final ColumnChanges changes;
  private final @Nullable Verifier verifier;

  private FolderCompaction(Builder builder) {
    inputs = builder.inputs;
    output = builder.output;
    write = builder.write;
    engine = builder.engine;
    changes = new ColumnChanges(builder.drops, builder.bloomFilters, builder.mergeSchemas);
    verifier = builder.verifier;
  }

  /** The inputs are files or folders. The output must be a new or empty folder outside them. */
  public static Builder builder(List<Path> inputs, Path output) {
    return new Builder(inputs, output);
  }

  /** Lists the inputs. It reads no footer and writes nothing. */
  public Plan plan() throws IOException {
    FolderListing listing = FolderListing.of(inputs);
    Staging.requireUsable(output, listing.visited());
    return new Plan(listing);
  }

  /** The files to compact, as they were when listed. */
  public final class Plan {
    private final FolderListing listing;

    private Plan(FolderListing listing) {
      this.listing = listing;
    }

    /** What the calls to a {@link ProgressListener} add up to. */
    public long inputBytes() {
      long bytes = 0;
      for (SourceFile file : listing.files()) {
        bytes += file.length();
      }
      return bytes;
    }

    /** What {@link #execute} would do, going by footers. It writes nothing. */
    public CompactionResult estimate() throws IOException {
      try (RewriteEngine started = RewriteEngine.start(engine)) {
        return new FolderRun(listing, changes, write, output).estimate(started);
      }
    }

    public CompactionResult execute() throws IOException {
      return execute(ProgressListener.NONE);
    }

    /**
     * Writes, verifies if asked to, and publishes the output.
     *
     * @throws InterruptedIOException if the thread is interrupted before the output is published
     */
    public CompactionResult execute(ProgressListener progress) throws IOException {
      Staging.requireUsable(output, listing.visited());
      try (Staging staging = Staging.of(output)) {
        CompactionResult result;
        try (RewriteEngine started = RewriteEngine.start(engine)) {
          result =
              new FolderRun(listing, changes, write, staging.folder())
                  .execute(started, verifier, progress);
        }
        staging.publish();
        return result;
      } catch (ClosedByInterruptException e) {
        InterruptedIOException interrupted = new InterruptedIOException("interrupted");
        interrupted.initCause(e);
        throw interrupted;
      }
    }
  }

  /** Collects the options of a compaction. */
  public static final class Builder {
    private final List<Path> inputs;
    private final Path output;
    private WriteOptions write = WriteOptions.defaults();
    private EngineOptions engine = EngineOptions.defaults();
    private List<ColumnName> drops = List.of();
    private List<ColumnName> bloomFilters = List.of();
    private boolean mergeSchemas;
    private @Nullable Verifier verifier;

    private Builder(List<Path> inputs, Path output) {
      if (inputs.isEmpty()) {
        throw new IllegalArgumentException("name at least one file or folder to compact");
      }
      this.inputs = List.copyOf(inputs);
      this.output = output;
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
