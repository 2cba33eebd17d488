package dev.dovetail.iceberg.cleanup;

import dev.dovetail.iceberg.internal.store.FileAddress;
import dev.dovetail.iceberg.internal.store.StoredFiles;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileIO;

/** The files that only expiring snapshots need, under any of their names. */
final class ReleasedFiles {
  private final StoredFiles store;
  private final ReachableFiles kept;
  private final ReachableFiles released;
  private final List<String> warnings = new ArrayList<>();

  ReleasedFiles(FileIO io, StoredFiles store, TableMetadata base, List<Snapshot> expired)
      throws IOException {
    this.store = store;
    kept = new ReachableFiles(io);
    released = new ReachableFiles(io);
    if (!expired.isEmpty()) {
      findFiles(base, expired);
    }
  }

  private void findFiles(TableMetadata base, List<Snapshot> expired) throws IOException {
    Set<Long> going = expired.stream().map(Snapshot::snapshotId).collect(Collectors.toSet());
    kept.add(
        base,
        base.snapshots().stream().filter(each -> !going.contains(each.snapshotId())).toList(),
        manifest -> false);
    kept.addStatistics(base, id -> !going.contains(id));
    released.addStatistics(base, going::contains);
    try {
      released.add(base, expired, kept::contains);
    } catch (InterruptedIOException e) {
      throw e;
    } catch (IOException e) {
      // Damage to a snapshot that is going must not keep it for ever.
      warnings.add(e.getMessage() + "; some files will be left as orphans");
    }
    for (FlinkJob job : FlinkJob.of(base)) {
      if (going.contains(job.lastCommit().snapshotId())) {
        warnings.add("if the Flink job " + job.id() + " resumes, it will not find its last commit");
      }
    }
  }

  /** Spares whatever a later state of the table uses. */
  void keepAllOf(TableMetadata current) throws IOException {
    kept.addAll(current);
  }

  List<String> warnings() {
    return warnings;
  }

  SnapshotExpiry.Result result(Retention.Decision decision) throws IOException {
    Aliases aliases = new Aliases(kept, store, UnaryOperator.identity());
    List<TableFile> files = new ArrayList<>();
    List<String> notes = new ArrayList<>(warnings);
    for (TableFile file : released.all()) {
      Aliases.Verdict verdict = aliases.of(file.location(), file.bytes());
      if (verdict instanceof Aliases.Unrelated) {
        files.add(file);
      } else if (!(verdict instanceof Aliases.Live)) {
        notes.add(file.location() + " stays, since it may be a live file under another name");
      }
    }
    foreignFiles(decision.base(), files).ifPresent(notes::add);
    files.sort(Comparator.comparing(TableFile::kind).thenComparing(TableFile::location));
    return new SnapshotExpiry.Result(
        decision.expired(), decision.removedRefs(), decision.held(), files, List.of(), notes);
  }

  /** A table owns the files that were added to it, which whoever added them may not expect. */
  private static Optional<String> foreignFiles(TableMetadata table, List<TableFile> files) {
    List<FileAddress> folders =
        Stream.of(
                table.location(),
                table.property(TableProperties.WRITE_DATA_LOCATION, table.location()))
            .map(FileAddress::of)
            .toList();
    return files.stream()
        .filter(file -> file.kind() == TableFile.Kind.DATA)
        .map(TableFile::location)
        .filter(
            file ->
                folders.stream().allMatch(folder -> FileAddress.of(file).below(folder).isEmpty()))
        .findAny()
        .map(file -> "this includes data files outside the table's location, such as " + file);
  }
}
