package dev.dovetail.iceberg.cleanup;

import dev.dovetail.iceberg.internal.store.Requests;
import dev.dovetail.iceberg.internal.table.Manifests;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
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

/** The files that snapshots refer to. It only grows, and reads each manifest once. */
final class ReachableFiles {
  private static final List<String> COLUMNS = List.of("content", "file_path", "file_size_in_bytes");
  private static final int AVRO_MARKER_BYTES = 16;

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
    // A summary's totals drift with some writers, so they only say when to look closer.
    Map<String, String> summary = Objects.requireNonNullElse(snapshot.summary(), Map.of());
    long expected =
        PropertyUtil.propertyAsLong(summary, SnapshotSummary.TOTAL_DATA_FILES_PROP, 0)
            + PropertyUtil.propertyAsLong(summary, SnapshotSummary.TOTAL_DELETE_FILES_PROP, 0);
    long found = manifests.stream().mapToLong(ReachableFiles::liveCount).sum();
    if (found < expected && (manifests.isEmpty() || !endsWithBlock(list))) {
      throw cutOff("manifest list " + list, found, expected);
    }
    return manifests;
  }

  /** Each block of an Avro file ends with the random marker that ends the file's header. */
  private boolean endsWithBlock(String location) throws IOException {
    try (InputStream in = io.newInputFile(location).newStream()) {
      String bytes = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
      int last = bytes.length() - AVRO_MARKER_BYTES;
      return bytes.indexOf(bytes.substring(last)) < last;
    }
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
    if (count < liveCount(manifest)) {
      throw cutOff("manifest " + manifest.path(), count, liveCount(manifest));
    }
    put(new TableFile(manifest.path(), TableFile.Kind.MANIFEST, manifest.length()));
  }

  /** Format version 1 need not give the counts. */
  private static long liveCount(ManifestFile manifest) {
    return (long) Objects.requireNonNullElse(manifest.addedFilesCount(), 0)
        + Objects.requireNonNullElse(manifest.existingFilesCount(), 0);
  }

  /** Avro reads a file that is cut off as if it ended there. */
  private static IOException cutOff(String file, long found, long expected) {
    return new IOException(
        "the " + file + " is cut off: it accounts for " + found + " files of " + expected);
  }

  private static IOException unreadable(String kind, String location, RuntimeException cause) {
    return new IOException(
        "cannot read the " + kind + " " + location + ": " + cause.getMessage(), cause);
  }
}
