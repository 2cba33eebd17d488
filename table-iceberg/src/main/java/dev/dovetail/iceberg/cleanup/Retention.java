package dev.dovetail.iceberg.cleanup;

import dev.dovetail.engine.Ages;
import dev.dovetail.iceberg.internal.table.RunMarker;
import dev.dovetail.iceberg.internal.table.WritableTables;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.ExpireSnapshots;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/**
 * Iceberg's rules for expiry, with the history kept that paused and running jobs need. Iceberg's
 * API has no way to keep a given snapshot, so its commit is caught and made smaller.
 */
final class Retention {
  /**
   * What one expiry does to one version of the metadata.
   *
   * @param held snapshots that are old enough, with the reason why each stays
   */
  record Decision(
      TableMetadata base,
      List<Snapshot> expired,
      List<String> removedRefs,
      Map<Long, String> held) {}

  private final Table table;
  private final Consumer<ExpireSnapshots> settings;
  private final boolean keepForFlink;
  private final boolean ageFromReplacement;

  Retention(
      Table table,
      Consumer<ExpireSnapshots> settings,
      boolean keepForFlink,
      boolean ageFromReplacement) {
    this.table = table;
    this.settings = settings;
    this.keepForFlink = keepForFlink;
    this.ageFromReplacement = ageFromReplacement;
  }

  /** How long the table keeps its snapshots. */
  static long ageMillis(TableMetadata table) {
    return table.propertyAsLong(
        TableProperties.MAX_SNAPSHOT_AGE_MS, TableProperties.MAX_SNAPSHOT_AGE_MS_DEFAULT);
  }

  Decision decide(TableMetadata base) {
    return run(new StaticTableOperations(base, table.io()), null);
  }

  /** Decides anew on the latest metadata, and commits as much of that as was planned. */
  Decision commit(Decision planned) {
    return run(WritableTables.operations(table), planned);
  }

  private Decision run(TableOperations operations, @Nullable Decision planned) {
    Interception interception = new Interception(operations, planned);
    ExpireSnapshots expiry = new BaseTable(interception, table.name()).expireSnapshots();
    settings.accept(expiry);
    expiry.cleanupLevel(ExpireSnapshots.CleanupLevel.NONE).commit();
    return Objects.requireNonNull(interception.decision);
  }

  private Decision narrow(TableMetadata base, TableMetadata proposed, @Nullable Decision planned) {
    List<String> removedRefs =
        base.refs().keySet().stream()
            .filter(name -> proposed.ref(name) == null)
            .filter(name -> planned == null || planned.removedRefs.contains(name))
            .sorted()
            .toList();
    Map<Long, String> needed = needed(base, removedRefs);
    Set<Long> allowed =
        (planned == null ? base.snapshots() : planned.expired)
            .stream().map(Snapshot::snapshotId).collect(Collectors.toSet());
    List<Snapshot> expired = new ArrayList<>();
    Map<Long, String> held = new LinkedHashMap<>();
    for (Snapshot snapshot : base.snapshots()) {
      long id = snapshot.snapshotId();
      if (proposed.snapshot(id) != null) {
        continue;
      }
      if (needed.containsKey(id)) {
        held.put(id, needed.get(id));
      } else if (allowed.contains(id)) {
        expired.add(snapshot);
      }
    }
    return new Decision(base, expired, removedRefs, held);
  }

  private Map<Long, String> needed(TableMetadata base, List<String> removedRefs) {
    Map<Long, String> needed = new HashMap<>();
    Map<String, SnapshotRef> refs = new HashMap<>(base.refs());
    removedRefs.forEach(refs::remove);
    for (RunMarker.Run run : running()) {
      for (SnapshotRef ref : refs.values()) {
        if (run.kind() == RunMarker.Kind.REWRITE && ref.isBranch()) {
          history(base, ref, run.snapshotId())
              .forEach(id -> needed.putIfAbsent(id, "a running rewrite started from it or before"));
        }
      }
    }
    for (FlinkJob job : keepForFlink ? FlinkJob.of(base) : List.<FlinkJob>of()) {
      SnapshotRef ref = refs.get(job.branch());
      if (ref != null) {
        String reason =
            "the Flink job " + job.id() + " needs it to resume; if the job has ended, use --force";
        history(base, ref, job.lastCommit().snapshotId())
            .forEach(id -> needed.putIfAbsent(id, reason));
      }
    }
    refs.forEach((name, ref) -> needed.putIfAbsent(ref.snapshotId(), name + " refers to it"));
    for (SnapshotRef ref : refs.values()) {
      if (ageFromReplacement && ref.isBranch()) {
        Duration age =
            Duration.ofMillis(Objects.requireNonNullElse(ref.maxSnapshotAgeMs(), ageMillis(base)));
        replacedWithin(age, base, ref)
            .forEach(
                id -> needed.putIfAbsent(id, "it was current within the last " + Ages.format(age)));
      }
    }
    return needed;
  }

  private static List<Long> replacedWithin(Duration age, TableMetadata table, SnapshotRef branch) {
    long since = System.currentTimeMillis() - age.toMillis();
    List<Long> ids = new ArrayList<>();
    for (Snapshot snapshot : SnapshotUtil.ancestorsOf(branch.snapshotId(), table::snapshot)) {
      if (snapshot.timestampMillis() > since && snapshot.parentId() != null) {
        ids.add(snapshot.parentId());
      }
    }
    return ids;
  }

  private List<RunMarker.Run> running() {
    try {
      return RunMarker.running(table);
    } catch (IOException e) {
      throw new ValidationException("%s", e.getMessage());
    }
  }

  /** From the head of a branch back to a snapshot, or nothing if that is no ancestor. */
  private static List<Long> history(TableMetadata table, SnapshotRef branch, long oldest) {
    List<Long> ids = new ArrayList<>();
    for (Snapshot snapshot : SnapshotUtil.ancestorsOf(branch.snapshotId(), table::snapshot)) {
      ids.add(snapshot.snapshotId());
      if (snapshot.snapshotId() == oldest) {
        return ids;
      }
    }
    return List.of();
  }

  /** Stands between Iceberg's expiry and the catalog. Without a plan it commits nothing. */
  private final class Interception implements TableOperations {
    private final TableOperations catalog;
    private final @Nullable Decision planned;
    private @Nullable Decision decision;

    Interception(TableOperations catalog, @Nullable Decision planned) {
      this.catalog = catalog;
      this.planned = planned;
    }

    @Override
    public void commit(TableMetadata base, TableMetadata proposed) {
      try {
        Ownership.requireCollectable(base);
      } catch (IOException e) {
        throw new ValidationException("%s", e.getMessage());
      }
      Decision narrowed = narrow(base, proposed, planned);
      decision = narrowed;
      if (planned != null && !(narrowed.expired.isEmpty() && narrowed.removedRefs.isEmpty())) {
        TableMetadata.Builder next = TableMetadata.buildFrom(base);
        narrowed.removedRefs.forEach(next::removeRef);
        next.removeSnapshots(
            narrowed.expired.stream().map(Snapshot::snapshotId).collect(Collectors.toSet()));
        catalog.commit(base, next.build());
      }
    }

    @Override
    public TableMetadata current() {
      return catalog.current();
    }

    @Override
    public TableMetadata refresh() {
      return catalog.refresh();
    }

    @Override
    public FileIO io() {
      return catalog.io();
    }

    @Override
    public String metadataFileLocation(String fileName) {
      return catalog.metadataFileLocation(fileName);
    }

    @Override
    public LocationProvider locationProvider() {
      return catalog.locationProvider();
    }
  }
}
