package dev.dovetail.iceberg.cleanup;

import dev.dovetail.iceberg.internal.Manifests;
import dev.dovetail.iceberg.internal.Requests;
import java.io.IOException;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.PartitionStatisticsFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.StatisticsFile;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/** The files that snapshots refer to. It only grows, and reads each manifest once. */
final class ReachableFiles {
  private static final List<String> COLUMNS = List.of("content", "file_path", "file_size_in_bytes");

  private final FileIO io;
  private final Map<String, TableFile> files = new ConcurrentHashMap<>();
  private final Set<Long> snapshots = new HashSet<>();

  ReachableFiles(FileIO io) {
    this.io = io;
  }

  Collection<TableFile> all() {
    return files.values();
  }

  boolean contains(String location) {
    return files.containsKey(location);
  }

  /** Adds all that the table needs, in any snapshot. If anything cannot be read, this throws. */
  void addAll(TableMetadata table) throws IOException {
    addMetadata(table.metadataFileLocation());
    table.previousFiles().forEach(earlier -> addMetadata(earlier.file()));
    add(table, table.snapshots(), manifest -> false);
    addStatistics(table, snapshotId -> true);
  }

  /** Adds snapshots, leaving out the manifests that are accounted for elsewhere. */
  void add(TableMetadata table, List<Snapshot> more, Predicate<String> isKnown) throws IOException {
    Map<String, ManifestFile> manifests = new ConcurrentHashMap<>();
    Requests.forEach(
        more.stream().filter(snapshot -> snapshots.add(snapshot.snapshotId())).toList(),
        snapshot -> {
          for (ManifestFile manifest : manifestsOf(snapshot)) {
            if (!contains(manifest.path()) && !isKnown.test(manifest.path())) {
              manifests.putIfAbsent(manifest.path(), manifest);
            }
          }
        });
    Requests.forEach(List.copyOf(manifests.values()), manifest -> read(manifest, table));
  }

  void addStatistics(TableMetadata table, LongPredicate ofSnapshot) {
    for (StatisticsFile file : table.statisticsFiles()) {
      if (ofSnapshot.test(file.snapshotId())) {
        put(new TableFile(file.path(), TableFile.Kind.STATISTICS, file.fileSizeInBytes()));
      }
    }
    for (PartitionStatisticsFile file : table.partitionStatisticsFiles()) {
      if (ofSnapshot.test(file.snapshotId())) {
        put(new TableFile(file.path(), TableFile.Kind.STATISTICS, file.fileSizeInBytes()));
      }
    }
  }

  private void addMetadata(String location) {
    put(new TableFile(location, TableFile.Kind.METADATA, TableFile.UNKNOWN_SIZE));
  }

  private void put(TableFile file) {
    files.putIfAbsent(file.location(), file);
  }

  private List<ManifestFile> manifestsOf(Snapshot snapshot) throws IOException {
    String list = snapshot.manifestListLocation();
    if (list == null) {
      return snapshot.allManifests(io);
    }
    put(new TableFile(list, TableFile.Kind.MANIFEST_LIST, TableFile.UNKNOWN_SIZE));
    List<ManifestFile> manifests;
    try {
      manifests = Manifests.of(snapshot, io);
    } catch (RuntimeException e) {
      throw unreadable("manifest list", list, e);
    }
    Map<String, String> summary = Objects.requireNonNullElse(snapshot.summary(), Map.of());
    if (manifests.stream().allMatch(manifest -> liveCount(manifest) != null)) {
      requireAtLeast(
          PropertyUtil.propertyAsLong(summary, SnapshotSummary.TOTAL_DATA_FILES_PROP, 0)
              + PropertyUtil.propertyAsLong(summary, SnapshotSummary.TOTAL_DELETE_FILES_PROP, 0),
          manifests.stream().map(ReachableFiles::liveCount).mapToLong(Long::longValue).sum(),
          "manifest list " + list);
    }
    return manifests;
  }

  private void read(ManifestFile manifest, TableMetadata table) throws IOException {
    long count = 0;
    try (ManifestReader<? extends ContentFile<?>> entries =
        manifest.content() == ManifestContent.DATA
            ? ManifestFiles.read(manifest, io, table.specsById())
            : ManifestFiles.readDeleteManifest(manifest, io, table.specsById())) {
      for (ContentFile<?> file : entries.select(COLUMNS)) {
        put(TableFile.of(file));
        count++;
      }
    } catch (RuntimeException e) {
      throw unreadable("manifest", manifest.path(), e);
    }
    requireAtLeast(
        Objects.requireNonNullElse(liveCount(manifest), 0L), count, "manifest " + manifest.path());
    put(new TableFile(manifest.path(), TableFile.Kind.MANIFEST, manifest.length()));
  }

  private static @Nullable Long liveCount(ManifestFile manifest) {
    Integer added = manifest.addedFilesCount();
    Integer existing = manifest.existingFilesCount();
    return added == null || existing == null ? null : Long.valueOf((long) added + existing);
  }

  /** Avro reads a file that is cut off as if it ended there. */
  private static void requireAtLeast(long expected, long found, String file) throws IOException {
    if (found < expected) {
      throw new IOException("the " + file + " accounts for " + found + " files of " + expected);
    }
  }

  private static IOException unreadable(String kind, String location, RuntimeException cause) {
    return new IOException(
        "cannot read the " + kind + " " + location + ": " + cause.getMessage(), cause);
  }
}
