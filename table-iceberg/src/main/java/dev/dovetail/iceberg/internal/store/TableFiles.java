package dev.dovetail.iceberg.internal.store;

import dev.dovetail.format.io.LocalSourceFile;
import dev.dovetail.format.io.LocalTargetFile;
import dev.dovetail.format.io.SourceFile;
import dev.dovetail.format.io.TargetFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.hadoop.HadoopInputFile;
import org.apache.iceberg.hadoop.HadoopOutputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/**
 * A table's files for the engine. Those on the local disk are used directly, for zero-copy
 * transfers and a real sync. Hadoop says which they are and where: a location is no URI, and its
 * {@code %} and spaces stand for themselves.
 */
public final class TableFiles {
  private TableFiles() {}

  public static SourceFile source(FileIO io, ContentFile<?> entry) throws IOException {
    InputFile input =
        entry instanceof DeleteFile deletes
            ? io.newInputFile(deletes)
            : io.newInputFile((DataFile) entry);
    Optional<Path> local =
        input instanceof HadoopInputFile file
            ? localPath(file.getFileSystem(), file.getPath())
            : Optional.empty();
    if (local.isEmpty()) {
      return new StoredSource(input, entry.fileSizeInBytes());
    }
    SourceFile source = LocalSourceFile.of(local.get());
    // Some old writers overstate the size. Readers pass over row groups beyond one that is too
    // small.
    if (source.length() > entry.fileSizeInBytes()) {
      throw new IOException(
          source.name()
              + ": the file has "
              + source.length()
              + " bytes, but the table's manifest says "
              + entry.fileSizeInBytes());
    }
    return source;
  }

  /** A remote file at its true length, if the store answers and that is less than assumed. */
  public static Optional<SourceFile> shorter(FileIO io, ContentFile<?> entry, SourceFile assumed) {
    if (assumed.isLocal()) {
      return Optional.empty();
    }
    try {
      InputFile input = io.newInputFile(entry.location());
      return input.getLength() < assumed.length()
          ? Optional.of(new StoredSource(input, input.getLength()))
          : Optional.empty();
    } catch (RuntimeException callerHasTheFirstFailure) {
      return Optional.empty();
    }
  }

  public static IOException miscounted(ContentFile<?> entry, long rows) {
    return new IOException(
        entry.location()
            + ": the file holds "
            + rows
            + " rows, but the table's manifest says "
            + entry.recordCount());
  }

  public static TargetFile target(FileIO io, OutputFile output) {
    Optional<Path> local =
        output instanceof HadoopOutputFile file
            ? localPath(file.getFileSystem(), file.getPath())
            : Optional.empty();
    return local.isPresent() ? new LocalTargetFile(local.get()) : new StoredTarget(io, output);
  }

  public static boolean isRemote(String location) {
    return location.contains("://") && !location.startsWith("file:");
  }

  public static Optional<Path> localPath(FileSystem store, org.apache.hadoop.fs.Path path) {
    FileSystem raw = store instanceof LocalFileSystem checksummed ? checksummed.getRaw() : store;
    return raw instanceof RawLocalFileSystem disk
        ? Optional.of(disk.pathToFile(path).toPath())
        : Optional.empty();
  }
}
