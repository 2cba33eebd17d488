package dev.dovetail.iceberg;

import dev.dovetail.engine.EngineOptions;
import dev.dovetail.engine.ProgressListener;
import dev.dovetail.iceberg.internal.table.OwnScans;
import dev.dovetail.iceberg.internal.verify.ReadBack;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/**
 * Checks through Iceberg's own reader that a snapshot holds the same rows as its parent, in any
 * order, and with the same row lineage. Files that both have, with the same deletes, are not read.
 *
 * <pre>{@code
 * boolean same = SnapshotComparison.builder(table).plan().execute().sameRows();
 * }</pre>
 */
public final class SnapshotComparison {
  /**
   * What was found in the files that the two snapshots do not share.
   *
   * @param difference null if the rows are the same
   */
  public record Result(
      long snapshotId,
      long parentId,
      int filesBefore,
      int filesAfter,
      long rowsBefore,
      long rowsAfter,
      @Nullable String difference) {
    public boolean sameRows() {
      return difference == null;
    }
  }

  /** Everything that decides which rows a data file gives. */
  private record Content(String location, Set<String> deletes, @Nullable List<Long> lineage) {}

  private final Snapshot snapshot;
  private final long firstNewRowId;
  private final ReadBack readBack;
  private final List<FileScanTask> before = new ArrayList<>();
  private final List<FileScanTask> after = new ArrayList<>();

  private SnapshotComparison(Table table, Snapshot snapshot, EngineOptions options)
      throws IOException {
    this.snapshot = snapshot;
    Schema schema = SnapshotUtil.schemaFor(table, snapshot.snapshotId());
    firstNewRowId = Objects.requireNonNullElse(snapshot.firstRowId(), Long.MAX_VALUE);
    readBack =
        new ReadBack(
            table,
            snapshot.firstRowId() == null ? schema : MetadataColumns.schemaWithRowLineage(schema),
            options);
    Map<Content, Deque<FileScanTask>> unmatched = new LinkedHashMap<>();
    scan(
        table,
        snapshot.parentId(),
        task -> unmatched.computeIfAbsent(content(task), key -> new ArrayDeque<>(1)).add(task));
    scan(
        table,
        snapshot.snapshotId(),
        task -> {
          Deque<FileScanTask> same = unmatched.get(content(task));
          if (same == null || same.poll() == null) {
            after.add(task);
          }
        });
    unmatched.values().forEach(before::addAll);
  }

  public static Builder builder(Table table) {
    return new Builder(table);
  }

  private static void scan(Table table, long snapshotId, Consumer<FileScanTask> visitor)
      throws IOException {
    try (CloseableIterable<FileScanTask> tasks =
        OwnScans.of(table).useSnapshot(snapshotId).planFiles()) {
      tasks.forEach(visitor);
    } catch (UncheckedIOException | NotFoundException e) {
      throw new IOException(table.name() + ": " + e.getMessage(), e);
    }
  }

  private Content content(FileScanTask task) {
    DataFile file = task.file();
    return new Content(
        file.location(),
        task.deletes().stream()
            .map(deletes -> deletes.location() + "#" + deletes.contentOffset())
            .collect(Collectors.toSet()),
        file.firstRowId() == null || file.firstRowId() >= firstNewRowId
            ? null
            : List.of(file.firstRowId(), file.dataSequenceNumber()));
  }

  /** The size of the data files to read. */
  public long inputBytes() {
    return Stream.concat(before.stream(), after.stream()).mapToLong(FileScanTask::length).sum();
  }

  public Result execute() throws IOException {
    return execute(ProgressListener.NONE);
  }

  public Result execute(ProgressListener progress) throws IOException {
    ReadBack.Outcome outcome = readBack.compare(before, after, firstNewRowId, progress);
    return new Result(
        snapshot.snapshotId(),
        snapshot.parentId(),
        before.size(),
        after.size(),
        outcome.rowsBefore(),
        outcome.rowsAfter(),
        outcome.difference());
  }

  /** Collects a comparison's options. */
  public static final class Builder {
    private final Table table;
    private @Nullable Long snapshotId;
    private String branch = SnapshotRef.MAIN_BRANCH;
    private EngineOptions options = EngineOptions.defaults();

    private Builder(Table table) {
      this.table = table;
    }

    /** By default the branch's newest {@code replace} snapshot, which is what a rewrite commits. */
    public Builder snapshot(long id) {
      snapshotId = id;
      return this;
    }

    public Builder branch(String name) {
      branch = name;
      return this;
    }

    /** The threads and memory to use. */
    public Builder engine(EngineOptions value) {
      options = value;
      return this;
    }

    /**
     * Reads both snapshots' manifests.
     *
     * @throws IllegalArgumentException if there is no such snapshot, or it has no parent
     */
    public SnapshotComparison plan() throws IOException {
      Snapshot snapshot = snapshotId == null ? newestRewrite() : table.snapshot(snapshotId);
      if (snapshot == null) {
        throw new IllegalArgumentException(table.name() + " has no snapshot " + snapshotId);
      }
      if (snapshot.parentId() == null || table.snapshot(snapshot.parentId()) == null) {
        throw new IllegalArgumentException(
            "the snapshot "
                + snapshot.snapshotId()
                + (snapshot.parentId() == null ? " has no parent" : "'s parent has expired")
                + ", so there is nothing to compare it with");
      }
      return new SnapshotComparison(table, snapshot, options);
    }

    private Snapshot newestRewrite() {
      Snapshot head = table.snapshot(branch);
      if (head != null) {
        for (Snapshot snapshot : SnapshotUtil.ancestorsOf(head.snapshotId(), table::snapshot)) {
          if (DataOperations.REPLACE.equals(snapshot.operation())) {
            return snapshot;
          }
        }
      }
      throw new IllegalArgumentException(
          table.name() + " has no rewrite on the branch " + branch + "; name a snapshot");
    }
  }
}
