package dev.dovetail.iceberg.internal.commit;

import dev.dovetail.iceberg.internal.plan.FilePlan;
import dev.dovetail.iceberg.internal.plan.RewriteOptions;
import dev.dovetail.iceberg.internal.table.TableState;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.DeleteFileSet;
import org.apache.iceberg.util.PartitionSet;
import org.jspecify.annotations.Nullable;

/**
 * Finds the groups whose new files no longer hold what their inputs read as, because of another
 * writer. Iceberg's validation only says that some group does not, and misses several such cases.
 */
public final class Conflicts {
  private final FilePlan plan;
  private final boolean keepsSequenceNumber;
  private final TrackedCommits ours;
  private final Set<String> planned = new HashSet<>();
  private @Nullable Listing listing;

  /**
   * A snapshot's entries for the planned files.
   *
   * @param oldestOther the least data sequence number among the other files that were seen
   */
  private record Listing(
      Snapshot head, Map<String, List<FileScanTask>> entries, long oldestOther) {}

  Conflicts(FilePlan plan, RewriteOptions options, TrackedCommits ours) {
    this.plan = plan;
    this.keepsSequenceNumber = options.useStartingSequenceNumber();
    this.ours = ours;
    plan.groups()
        .forEach(
            group -> group.fileScanTasks().forEach(task -> planned.add(task.file().location())));
  }

  /** The groups of one commit that must be written again, each with the reason. */
  public Map<Replacement, String> among(List<Replacement> commit, TableState now)
      throws IOException {
    Map<Replacement, String> conflicts = new LinkedHashMap<>();
    Map<Snapshot, Optional<List<Snapshot>>> histories = new HashMap<>();
    List<Replacement> doubtful = new ArrayList<>();
    for (Replacement group : commit) {
      Optional<List<Snapshot>> history = histories.computeIfAbsent(group.start(), now::since);
      if (history.isEmpty()) {
        conflicts.put(group, "the snapshot that it was planned from has left the branch");
      } else if (!history.get().stream().allMatch(later -> isAppend(later) || ours.made(later))
          || (!history.get().isEmpty() && lacksRowIds(group.inputs(), now))) {
        doubtful.add(group);
      }
    }
    if (!doubtful.isEmpty()) {
      Listing current = list(now);
      long keptFrom = deletesAreKeptFrom(commit, current, now);
      List<DeleteFile> intoOutputs = equalityDeletesOfOutputSpec(doubtful, now);
      for (Replacement group : doubtful) {
        group.inputs().stream()
            .flatMap(input -> change(input, entries(current, input), keptFrom).stream())
            .findFirst()
            .or(() -> exposure(group, intoOutputs, now))
            .ifPresent(reason -> conflicts.put(group, reason));
      }
    }
    return conflicts;
  }

  /** The table's entries for a file as it is now: none if it is gone. */
  public List<FileScanTask> entries(FileScanTask input, TableState now) throws IOException {
    return entries(list(now), input);
  }

  private static List<FileScanTask> entries(Listing listing, FileScanTask input) {
    return listing.entries().getOrDefault(input.file().location(), List.of());
  }

  /** Whether equality deletes would mean something else for the group's outputs than its inputs. */
  boolean dependsOnSequenceNumber(Replacement group) {
    return keepsSequenceNumber
        && group.inputs().stream()
            .anyMatch(
                input -> moves(input) || input.deletes().stream().anyMatch(this::hasDroppedKey));
  }

  private Optional<String> change(FileScanTask input, List<FileScanTask> entries, long keptFrom) {
    if (entries.size() != 1
        || !Objects.equals(
            input.file().dataSequenceNumber(), entries.get(0).file().dataSequenceNumber())) {
      return Optional.of("another writer removed or added one of its files");
    }
    FileScanTask current = entries.get(0);
    if (!Objects.equals(input.file().firstRowId(), current.file().firstRowId())) {
      return Optional.of("its rows were given ids");
    }
    Set<DeleteFile> gone = DeleteFileSet.of(input.deletes());
    for (DeleteFile delete : current.deletes()) {
      if (!gone.remove(delete) && !carriesOver(delete, input, keptFrom)) {
        return Optional.of("another writer deleted rows from it");
      }
    }
    return gone.isEmpty() ? Optional.empty() : Optional.of("another writer replaced its deletes");
  }

  /** Whether a delete that came after the plan will apply to the input's rows in their new file. */
  private boolean carriesOver(DeleteFile delete, FileScanTask input, long keptFrom) {
    return keepsSequenceNumber
        && delete.content() == FileContent.EQUALITY_DELETES
        && delete.dataSequenceNumber() >= keptFrom
        && !hasDroppedKey(delete)
        && (!moves(input) || isGlobal(delete));
  }

  private boolean isGlobal(DeleteFile delete) {
    return Objects.requireNonNull(plan.start().table().specs().get(delete.specId()))
        .isUnpartitioned();
  }

  private boolean hasDroppedKey(DeleteFile delete) {
    return delete.content() == FileContent.EQUALITY_DELETES
        && delete.equalityFieldIds().stream()
            .anyMatch(id -> plan.start().metadata().schema().findField(id) == null);
  }

  private boolean moves(FileScanTask input) {
    return input.file().specId() != plan.goal().specId();
  }

  /**
   * A commit drops the deletes that are older than every data file that stays, and in judging that
   * Iceberg 1.12 overlooks the files that the commit adds under an older sequence number.
   */
  private static long deletesAreKeptFrom(
      List<Replacement> commit, Listing current, TableState now) {
    Map<String, List<FileScanTask>> staying = new HashMap<>(current.entries());
    commit.forEach(group -> group.inputs().forEach(task -> staying.remove(task.file().location())));
    long removed = commit.stream().mapToLong(group -> group.inputs().size()).sum();
    return staying.values().stream()
        .flatMap(List::stream)
        .mapToLong(task -> task.file().dataSequenceNumber())
        .reduce(Math.min(current.oldestOther(), oldestBeyond(removed, now)), Math::min);
  }

  /** A sequence number that more than this many files do not exceed, within the filter or not. */
  private static long oldestBeyond(long files, TableState now) {
    List<ManifestFile> manifests =
        new ArrayList<>(Objects.requireNonNull(now.head()).dataManifests(now.table().io()));
    manifests.sort(Comparator.comparingLong(ManifestFile::sequenceNumber));
    long live = 0;
    for (ManifestFile manifest : manifests) {
      live += Objects.requireNonNullElse(manifest.addedFilesCount(), 0);
      live += Objects.requireNonNullElse(manifest.existingFilesCount(), 0);
      if (live > files) {
        return manifest.sequenceNumber();
      }
    }
    return now.metadata().lastSequenceNumber();
  }

  /** Rows that move into a partition would meet deletes there that never applied to them. */
  private Optional<String> exposure(Replacement group, List<DeleteFile> deletes, TableState now) {
    if (deletes.isEmpty() || group.inputs().stream().noneMatch(this::moves)) {
      return Optional.empty();
    }
    PartitionSet targets = PartitionSet.create(now.metadata().specsById());
    group.outputs().forEach(output -> targets.add(output.specId(), output.partition()));
    return deletes.stream()
        .filter(delete -> delete.dataSequenceNumber() > group.start().sequenceNumber())
        .filter(delete -> targets.contains(delete.specId(), delete.partition()))
        .findAny()
        .map(delete -> "another writer deleted rows from a partition that its rows move to");
  }

  private List<DeleteFile> equalityDeletesOfOutputSpec(List<Replacement> groups, TableState now)
      throws IOException {
    List<DeleteFile> deletes = new ArrayList<>();
    int specId = plan.goal().specId();
    if (!keepsSequenceNumber
        || now.metadata().spec(specId).isUnpartitioned()
        || groups.stream().flatMap(group -> group.inputs().stream()).noneMatch(this::moves)) {
      return deletes;
    }
    FileIO io = now.table().io();
    for (ManifestFile manifest : Objects.requireNonNull(now.head()).deleteManifests(io)) {
      if (manifest.partitionSpecId() == specId
          && groups.stream()
              .anyMatch(group -> manifest.sequenceNumber() > group.start().sequenceNumber())) {
        try (CloseableIterable<DeleteFile> entries =
            ManifestFiles.readDeleteManifest(manifest, io, now.metadata().specsById())) {
          for (DeleteFile delete : entries) {
            if (delete.content() == FileContent.EQUALITY_DELETES) {
              deletes.add(delete);
            }
          }
        }
      }
    }
    return deletes;
  }

  private Listing list(TableState now) throws IOException {
    if (listing == null || !isCurrent(listing, now)) {
      Map<String, List<FileScanTask>> entries = new HashMap<>();
      LongSummaryStatistics others = new LongSummaryStatistics();
      boolean filterStillBinds =
          now.metadata().currentSchemaId() == plan.start().metadata().currentSchemaId();
      now.scan(
          filterStillBinds ? plan.filter() : Expressions.alwaysTrue(),
          plan.measuredFields(),
          task -> {
            if (planned.contains(task.file().location())) {
              entries.computeIfAbsent(task.file().location(), key -> new ArrayList<>()).add(task);
            } else {
              others.accept(task.file().dataSequenceNumber());
            }
          });
      listing = new Listing(Objects.requireNonNull(now.head()), entries, others.getMin());
    }
    return listing;
  }

  private static boolean isCurrent(Listing listing, TableState now) {
    return now.since(listing.head())
        .filter(later -> later.stream().allMatch(Conflicts::isAppend))
        .filter(
            later ->
                later.isEmpty()
                    || listing.entries().values().stream()
                        .noneMatch(file -> lacksRowIds(file, now)))
        .isPresent();
  }

  private static boolean isAppend(Snapshot snapshot) {
    return DataOperations.APPEND.equals(snapshot.operation());
  }

  /**
   * The first commit after an upgrade to version 3, whatever it does, numbers the existing rows.
   */
  private static boolean lacksRowIds(List<FileScanTask> files, TableState now) {
    return now.metadata().formatVersion() >= 3
        && files.stream().anyMatch(task -> task.file().firstRowId() == null);
  }
}
