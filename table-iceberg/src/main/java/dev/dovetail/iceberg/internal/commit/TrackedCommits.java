package dev.dovetail.iceberg.internal.commit;

import dev.dovetail.format.Version;
import dev.dovetail.iceberg.CommitUnknownException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.CleanableFailure;

/** Makes the commits of one operation, of any kind, and finds out what became of each. */
public final class TrackedCommits {
  /**
   * The snapshot property by which an operation is recognised. New files have it in their names.
   */
  private static final String OPERATION_ID = "dovetail.operation-id";

  private static final String COMMIT_NUMBER = "dovetail.commit-number";

  private final Table table;
  private final CommitWatch watch;
  private final String operationId;
  private final Map<String, String> userProperties;

  /** Manifests that Iceberg wants removed, which must wait until it is known that it is right. */
  private final Queue<String> leftovers = new ConcurrentLinkedQueue<>();

  private int commitNumber = 1;

  public TrackedCommits(Table table, String operationId, Map<String, String> snapshotProperties) {
    this.table = table;
    this.watch = new CommitWatch(table);
    this.operationId = operationId;
    this.userProperties = snapshotProperties;
  }

  /** The table to make updates of, so that one that fails early is known not to have landed. */
  public Table table() {
    return watch.table();
  }

  /**
   * Commits an update, and returns its snapshot's id, unless the catalog went away just afterwards.
   *
   * @param newFiles the locations of the data files that it adds
   * @throws CommitRejectedException if it surely did not land; the caller removes the new files
   * @throws CommitUnknownException if it may have landed; the new files must stay
   */
  public List<Long> commit(SnapshotUpdate<?> update, List<String> newFiles)
      throws CommitRejectedException, CommitUnknownException {
    prepare(update);
    return commit(update::commit, newFiles);
  }

  /** For an action that makes its own update, which it must get from {@link #prepare}. */
  List<Long> commit(Runnable action, List<String> newFiles)
      throws CommitRejectedException, CommitUnknownException {
    String number = Integer.toString(commitNumber);
    watch.reset();
    try {
      action.run();
      removeLeftovers();
      return find(number);
    } catch (RuntimeException e) {
      if (watch.stoppedShortOfCatalog()) {
        leftovers.addAll(watch.metadataFiles());
        removeLeftovers();
        throw new CommitRejectedException(firstLine(e), e);
      }
      // Even a refusal may answer the repetition of a request that had landed.
      List<Long> landed = find(number);
      if (!landed.isEmpty()) {
        return landed;
      }
      if (e instanceof CleanableFailure) {
        removeLeftovers();
        throw new CommitRejectedException(firstLine(e), e);
      }
      throw unknown(number, newFiles, e);
    } finally {
      leftovers.clear();
      commitNumber++;
    }
  }

  <U extends SnapshotUpdate<?>> U prepare(U update) {
    userProperties.forEach(update::set);
    update.set(OPERATION_ID, operationId);
    update.set(COMMIT_NUMBER, Integer.toString(commitNumber));
    update.set("dovetail.version", Version.NUMBER);
    update.deleteWith(leftovers::add);
    return update;
  }

  private void removeLeftovers() {
    if (!leftovers.isEmpty()) {
      CatalogUtil.deleteFiles(table.io(), leftovers, "manifest");
    }
  }

  boolean made(Snapshot snapshot) {
    return snapshot.summary() != null && operationId.equals(snapshot.summary().get(OPERATION_ID));
  }

  private List<Long> find(String number) {
    try {
      table.refresh();
      for (Snapshot snapshot : table.snapshots()) {
        if (made(snapshot) && number.equals(snapshot.summary().get(COMMIT_NUMBER))) {
          return List.of(snapshot.snapshotId());
        }
      }
      return List.of();
    } catch (RuntimeException e) {
      // The commit's own outcome stands: a failed look must not turn it into "nothing changed".
      return List.of();
    }
  }

  private CommitUnknownException unknown(String number, List<String> kept, RuntimeException cause) {
    return new CommitUnknownException(
        table.name()
            + ": the commit may or may not have landed: "
            + firstLine(cause)
            + (kept.isEmpty() ? "" : ". The new files, such as " + kept.get(0) + ", were kept")
            + ". It has landed if a snapshot has "
            + (OPERATION_ID + "=" + operationId + " and " + COMMIT_NUMBER + "=" + number),
        kept,
        cause);
  }

  public static String firstLine(Throwable failure) {
    return Objects.requireNonNullElse(failure.getMessage(), failure.toString())
        .lines()
        .findFirst()
        .orElse("");
  }
}
