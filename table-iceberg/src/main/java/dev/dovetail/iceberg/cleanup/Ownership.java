package dev.dovetail.iceberg.cleanup;

import dev.dovetail.iceberg.PathTables;
import dev.dovetail.iceberg.internal.store.FileAddress;
import dev.dovetail.iceberg.internal.store.StoredFiles;
import dev.dovetail.iceberg.internal.table.WritableTables;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;

/** Whether a table may delete the files that it does not need. */
final class Ownership {
  private Ownership() {}

  /** The table's latest metadata, if the files are its own. */
  static TableMetadata require(Table table) throws IOException {
    // A path-based view of a table that a catalog manages would be out of date.
    PathTables.requireSafeCommits(table);
    TableMetadata metadata = WritableTables.operations(table).refresh();
    if (metadata == null) {
      throw new IOException("the table no longer exists");
    }
    requireCollectable(metadata);
    String home = metadata.property(TableProperties.WRITE_METADATA_LOCATION, metadata.location());
    if (!liesIn(metadata.metadataFileLocation(), home, new StoredFiles(table.io()))) {
      throw new IOException(
          "its metadata "
              + metadata.metadataFileLocation()
              + " lies outside its location "
              + home
              + ", so it is a copy, whose files belong to the original");
    }
    return metadata;
  }

  static void requireCollectable(TableMetadata metadata) throws IOException {
    if (!metadata.propertyAsBoolean(
        TableProperties.GC_ENABLED, TableProperties.GC_ENABLED_DEFAULT)) {
      throw new IOException(
          TableProperties.GC_ENABLED + " is false, so other tables may be using its files");
    }
  }

  private static boolean liesIn(String file, String folder, StoredFiles store) throws IOException {
    Optional<Path> localFile = store.localPath(file);
    Optional<Path> localFolder = store.localPath(folder);
    if (localFile.isPresent() && localFolder.isPresent()) {
      return Files.exists(localFolder.get())
          && localFile.get().toRealPath().startsWith(localFolder.get().toRealPath());
    }
    FileAddress address = FileAddress.of(file);
    return address.mayShareStoreWith(FileAddress.of(folder))
        && address.below(FileAddress.of(folder)).isPresent();
  }

  /** The failure of a run that has changed nothing. */
  static IOException stopped(Table table, Exception cause) {
    return cause instanceof InterruptedIOException interrupted
        ? interrupted
        : new IOException(table.name() + ": nothing was deleted: " + cause.getMessage(), cause);
  }
}
