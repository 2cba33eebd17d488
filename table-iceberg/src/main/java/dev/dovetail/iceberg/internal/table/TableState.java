package dev.dovetail.iceberg.internal.table;

import dev.dovetail.iceberg.internal.store.Requests;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.apache.iceberg.BaseFileScanTask;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.ResidualEvaluator;
import org.apache.iceberg.io.CloseableIterable;
import org.jspecify.annotations.Nullable;

/**
 * One branch of a table at one moment. Its scans bind to the table's schema rather than to the
 * snapshot's, which is stale after a change of schema, and reach no metrics reporter.
 */
public record TableState(Table table, TableMetadata metadata, String branch) {
  /** As the table was last loaded or refreshed. */
  public static TableState of(Table table, String branch) {
    return new TableState(table, ((HasTableOperations) table).operations().current(), branch);
  }

  /** An empty table has no reference even for its main branch. */
  public TableState requireBranch() {
    SnapshotRef ref = metadata.ref(branch);
    if (ref == null ? !branch.equals(SnapshotRef.MAIN_BRANCH) : ref.isTag()) {
      Set<String> branches = new TreeSet<>(metadata.refs().keySet());
      branches.removeIf(name -> metadata.ref(name).isTag());
      throw new IllegalArgumentException(
          (ref == null
                  ? table.name() + " has no branch '" + branch + "'"
                  : "'" + branch + "' is a tag, which cannot be changed")
              + "; the branches are "
              + branches);
    }
    return this;
  }

  public @Nullable Snapshot head() {
    SnapshotRef ref = metadata.ref(branch);
    return ref == null ? null : metadata.snapshot(ref.snapshotId());
  }

  /**
   * The snapshots after an earlier one, newest first, unless history no longer leads back to it.
   */
  public Optional<List<Snapshot>> since(Snapshot earlier) {
    List<Snapshot> later = new ArrayList<>();
    Snapshot snapshot = head();
    while (snapshot != null && snapshot.snapshotId() != earlier.snapshotId()) {
      later.add(snapshot);
      snapshot = snapshot.parentId() == null ? null : metadata.snapshot(snapshot.parentId());
    }
    return snapshot == null ? Optional.empty() : Optional.of(later);
  }

  /**
   * Hands over each data file that may hold a matching row, whole and with its deletes.
   *
   * @param statistics the fields whose metrics the files keep, besides the keys of their equality
   *     deletes
   */
  public void scan(Expression filter, Set<Integer> statistics, Consumer<FileScanTask> sink)
      throws IOException {
    Snapshot head = head();
    if (head == null) {
      return;
    }
    Table frozen = new BaseTable(new StaticTableOperations(metadata, table.io()), table.name());
    TableScan scan =
        frozen.newScan().useRef(branch).filter(filter).ignoreResiduals().planWith(Requests.pool());
    boolean measured = !statistics.isEmpty() || mayHaveEqualityDeletes(head);
    // Iceberg's own choice of metrics goes by name, which a dropped key no longer has.
    Narrowing narrowing = new Narrowing(statistics, metadata);
    try (CloseableIterable<FileScanTask> tasks =
        (measured ? scan.includeColumnStats() : scan).planFiles()) {
      for (FileScanTask task : tasks) {
        sink.accept(measured ? narrowing.apply(task) : task);
      }
    }
  }

  private static boolean mayHaveEqualityDeletes(Snapshot snapshot) {
    return snapshot.summary() == null
        || !"0".equals(snapshot.summary().get(SnapshotSummary.TOTAL_EQ_DELETES_PROP));
  }

  /** Drops a task's other metrics, which for all files of a wide table would fill the heap. */
  private static final class Narrowing {
    private static final ResidualEvaluator ALL_ROWS =
        ResidualEvaluator.unpartitioned(Expressions.alwaysTrue());

    private final Set<Integer> always;
    private final String schema;
    private final Map<Integer, String> specs = new HashMap<>();

    Narrowing(Set<Integer> always, TableMetadata metadata) {
      this.always = always;
      schema = SchemaParser.toJson(metadata.schema());
      metadata.specs().forEach(spec -> specs.put(spec.specId(), PartitionSpecParser.toJson(spec)));
    }

    FileScanTask apply(FileScanTask task) {
      Set<Integer> kept = new HashSet<>(always);
      for (DeleteFile delete : task.deletes()) {
        if (delete.content() == FileContent.EQUALITY_DELETES) {
          kept.addAll(delete.equalityFieldIds());
        }
      }
      return new BaseFileScanTask(
          task.file().copyWithStats(kept),
          task.deletes().toArray(DeleteFile[]::new),
          schema,
          specs.get(task.file().specId()),
          ALL_ROWS);
    }
  }
}
