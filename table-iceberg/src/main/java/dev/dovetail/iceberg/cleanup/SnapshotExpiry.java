package dev.dovetail.iceberg.cleanup;

import dev.dovetail.engine.Ages;
import dev.dovetail.engine.CompactionResult;
import dev.dovetail.iceberg.CommitUnknownException;
import dev.dovetail.iceberg.internal.commit.TrackedCommits;
import dev.dovetail.iceberg.internal.store.StoredFiles;
import dev.dovetail.iceberg.internal.table.WritableTables;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.iceberg.ExpireSnapshots;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.CleanableFailure;
import org.apache.iceberg.exceptions.ValidationException;
import org.jspecify.annotations.Nullable;

/**
 * Removes old snapshots by Iceberg's rules, and deletes the files that only they needed.
 *
 * <pre>{@code
 * SnapshotExpiry expiry = SnapshotExpiry.builder(table).retainLast(10).plan();
 * SnapshotExpiry.Result result = expiry.execute(); // or preview()
 * }</pre>
 */
public final class SnapshotExpiry {
  /**
   * What an expiry did or would do.
   *
   * @param removedRefs tags and branches that are past their own greatest age
   * @param held snapshots that are old enough but stay, with the reason
   * @param files those that were or would be deleted
   * @param failed files that could not be deleted, and are now orphans
   */
  public record Result(
      List<Snapshot> snapshots,
      List<String> removedRefs,
      Map<Long, String> held,
      List<TableFile> files,
      List<CompactionResult.Skipped> failed,
      List<String> warnings) {
    public long bytes() {
      return files.stream().mapToLong(TableFile::bytes).sum();
    }

    public boolean changesTable() {
      return !snapshots.isEmpty() || !removedRefs.isEmpty();
    }
  }

  private final Table table;
  private final StoredFiles store;
  private final Retention retention;
  private final Retention.Decision planned;
  private final ReleasedFiles released;
  private final Result preview;

  private SnapshotExpiry(Table table, TableMetadata base, Retention retention) throws IOException {
    this.table = table;
    this.retention = retention;
    store = new StoredFiles(table.io());
    planned = retention.decide(base);
    released = new ReleasedFiles(table.io(), store, base, planned.expired());
    preview = released.result(planned);
  }

  public static Builder builder(Table table) {
    WritableTables.operations(table);
    return new Builder(table);
  }

  /** What {@link #execute} would do. */
  public Result preview() {
    return preview;
  }

  /**
   * Expires those snapshots of the preview that are still due. This cannot be undone.
   *
   * @throws CommitUnknownException if the snapshots may be gone; no file was deleted
   */
  public Result execute() throws IOException {
    if (!preview.changesTable()) {
      return preview;
    }
    Retention.Decision done = commit();
    Result due;
    try {
      // Commits since the plan may have put some of its files to use again.
      released.keepAllOf(Ownership.require(table));
      due = released.result(done);
    } catch (IOException | RuntimeException e) {
      List<CompactionResult.Skipped> left =
          preview.files.stream()
              .map(file -> new CompactionResult.Skipped(file.location(), e.toString()))
              .toList();
      return new Result(
          done.expired(), done.removedRefs(), done.held(), List.of(), left, released.warnings());
    }
    List<CompactionResult.Skipped> failed =
        store.delete(due.files.stream().map(TableFile::location).toList());
    Set<String> left =
        failed.stream().map(CompactionResult.Skipped::file).collect(Collectors.toSet());
    List<TableFile> deleted =
        due.files.stream().filter(file -> !left.contains(file.location())).toList();
    return new Result(due.snapshots, due.removedRefs, due.held, deleted, failed, due.warnings);
  }

  private Retention.Decision commit() throws IOException {
    try {
      return retention.commit(planned);
    } catch (RuntimeException e) {
      if (e instanceof CleanableFailure) {
        throw Ownership.stopped(table, e);
      }
      throw new CommitUnknownException(
          table.name()
              + ": the snapshots may or may not have expired, so no file was deleted: "
              + TrackedCommits.firstLine(e),
          List.of(),
          e);
    }
  }

  /** Collects the options. Without any, the table's {@code history.expire.*} properties decide. */
  public static final class Builder {
    private final Table table;
    private @Nullable Instant olderThan;
    private @Nullable Integer retainLast;
    private boolean force;
    private boolean ageFromReplacement;

    private Builder(Table table) {
      this.table = table;
    }

    public Builder olderThan(Instant time) {
      olderThan = time;
      return this;
    }

    /** How many snapshots of each branch stay, however old. */
    public Builder retainLast(int count) {
      if (count < 1) {
        throw new IllegalArgumentException("at least 1 snapshot must be retained, not " + count);
      }
      retainLast = count;
      return this;
    }

    /** Allows keeping less than the table asks for, and less than Flink jobs need. */
    public Builder force(boolean on) {
      force = on;
      return this;
    }

    /**
     * Also keeps a snapshot until the table's age has passed since the next one replaced it. On a
     * quiet table an old snapshot may have been current a moment ago, with queries still reading
     * it.
     */
    public Builder ageFromReplacement(boolean on) {
      ageFromReplacement = on;
      return this;
    }

    /** Reads the metadata, and changes nothing. */
    public SnapshotExpiry plan() throws IOException {
      try {
        TableMetadata base = Ownership.require(table);
        if (!force) {
          requireWithinLimits(base);
        }
        return new SnapshotExpiry(
            table, base, new Retention(table, settings(), !force, ageFromReplacement));
      } catch (IOException | UncheckedIOException | ValidationException e) {
        throw Ownership.stopped(table, e);
      }
    }

    private Consumer<ExpireSnapshots> settings() {
      Optional<Instant> time = Optional.ofNullable(olderThan);
      Optional<Integer> count = Optional.ofNullable(retainLast);
      return expiry -> {
        time.map(Instant::toEpochMilli).ifPresent(expiry::expireOlderThan);
        count.ifPresent(expiry::retainLast);
      };
    }

    private void requireWithinLimits(TableMetadata base) {
      long age = Retention.ageMillis(base);
      if (olderThan != null && olderThan.isAfter(Instant.now().minusMillis(age))) {
        throw tooLittle(
            "snapshots for " + Ages.format(Duration.ofMillis(age)),
            TableProperties.MAX_SNAPSHOT_AGE_MS);
      }
      int count =
          base.propertyAsInt(
              TableProperties.MIN_SNAPSHOTS_TO_KEEP, TableProperties.MIN_SNAPSHOTS_TO_KEEP_DEFAULT);
      if (retainLast != null && retainLast < count) {
        throw tooLittle(count + " snapshots", TableProperties.MIN_SNAPSHOTS_TO_KEEP);
      }
    }

    private IllegalArgumentException tooLittle(String kept, String property) {
      return new IllegalArgumentException(
          table.name()
              + " keeps "
              + kept
              + " ("
              + property
              + "), which running queries may rely on; to keep less, add --force");
    }
  }
}
