package dev.dovetail.iceberg.cleanup;

import dev.dovetail.engine.folder.internal.TableLogs;
import dev.dovetail.iceberg.internal.store.FileAddress;
import dev.dovetail.iceberg.internal.store.Requests;
import dev.dovetail.iceberg.internal.store.StoredFiles;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;

/** Looks among a location's files for signs that they are not one table's alone. */
final class ForeignMetadata {
  private final FileIO io;
  private final TableMetadata own;
  private final Set<String> history = new HashSet<>();
  private final long historyStart;

  ForeignMetadata(FileIO io, TableMetadata own) {
    this.io = io;
    this.own = own;
    history.add(FileAddress.of(own.metadataFileLocation()).name());
    own.previousFiles().forEach(earlier -> history.add(FileAddress.of(earlier.file()).name()));
    historyStart =
        own.previousFiles().stream()
            .mapToLong(TableMetadata.MetadataLogEntry::timestampMillis)
            .reduce(own.lastUpdatedMillis(), Math::min);
  }

  /**
   * Throws on the first sign.
   *
   * @param strays all files that the table does not refer to, however young or hidden
   * @param settled before this time, no commit can still be under way
   */
  void refuseAmong(List<StoredFiles.Listed> strays, Instant settled) throws IOException {
    List<StoredFiles.Listed> metadata = new ArrayList<>();
    for (StoredFiles.Listed file : strays) {
      if (TableLogs.showsOtherFormat(file.relative())) {
        throw new IOException(
            file.location() + " belongs to a table of another format in this location");
      }
      String name = file.relative();
      if ((name.endsWith(".metadata.json") || name.endsWith(".metadata.json.gz"))
          && file.bytes() > 0) {
        metadata.add(file);
      }
    }
    Requests.forEach(metadata, file -> check(file, settled));
  }

  private void check(StoredFiles.Listed file, Instant settled) throws IOException {
    TableMetadata stray;
    try {
      stray = TableMetadataParser.read(io, file.location());
    } catch (NotFoundException renamedByItsCommit) {
      return;
    } catch (RuntimeException e) {
      throw new IOException(
          "cannot tell which table "
              + file.location()
              + " belongs to; if it is left from a failed write, remove it: "
              + e.getMessage(),
          e);
    }
    if (!Objects.equals(stray.uuid(), own.uuid())) {
      throw new IOException(
          file.location()
              + " is the metadata of another table, whose files would be taken for orphans; if that table was dropped, remove its metadata files");
    }
    boolean ahead =
        stray.lastUpdatedMillis() > own.lastUpdatedMillis() && file.modified().isBefore(settled);
    if (ahead || followsUnknownCommit(stray)) {
      throw new IOException(
          file.location()
              + " is a version of this table that its catalog does not know, so another catalog may be writing to it; if not, remove that file");
    }
  }

  /** A failed commit leaves a version too, but nothing is ever built on that. */
  private boolean followsUnknownCommit(TableMetadata stray) {
    return stray.previousFiles().stream()
        .anyMatch(
            earlier ->
                earlier.timestampMillis() > historyStart
                    && !history.contains(FileAddress.of(earlier.file()).name()));
  }
}
