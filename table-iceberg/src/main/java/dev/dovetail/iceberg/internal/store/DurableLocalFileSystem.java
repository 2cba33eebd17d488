package dev.dovetail.iceberg.internal.store;

import dev.dovetail.format.io.LocalTargetFile;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.util.Objects;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.jspecify.annotations.Nullable;

/**
 * The local disk for table metadata. Hadoop's own starts a {@code chmod} process for each file,
 * syncs nothing, and lets a rename replace the version that another writer has just committed.
 */
public final class DurableLocalFileSystem extends RawLocalFileSystem {
  @Override
  protected OutputStream createOutputStreamWithMode(
      Path path, boolean append, @Nullable FsPermission permission) throws IOException {
    File file = pathToFile(path);
    removeChecksum(file);
    return new FileOutputStream(file, append) {
      private boolean closed;

      @Override
      public void close() throws IOException {
        if (closed) {
          return;
        }
        closed = true;
        try {
          getFD().sync();
        } finally {
          super.close();
        }
        syncParent(file);
      }
    };
  }

  @Override
  protected boolean mkOneDirWithMode(Path path, File folder, @Nullable FsPermission permission)
      throws IOException {
    LocalTargetFile.createDurably(folder.toPath());
    return true;
  }

  /** As on HDFS, a rename fails if the target exists. This is the commit of a path-based table. */
  @Override
  public boolean rename(Path source, Path target) throws IOException {
    File from = pathToFile(source);
    File to = pathToFile(target);
    try {
      claim(from, to);
    } catch (FileAlreadyExistsException e) {
      return false;
    }
    try {
      removeChecksum(to);
      Files.deleteIfExists(from.toPath());
      syncParent(to);
    } catch (IOException e) {
      // Iceberg takes an IOException for a commit that failed, and deletes what it refers to.
      throw new CommitStateUnknownException(e);
    }
    return true;
  }

  /** A link checks and takes the name in one step; a move, for disks without links, in two. */
  private static void claim(File from, File to) throws IOException {
    try {
      Files.createLink(to.toPath(), from.toPath());
    } catch (FileAlreadyExistsException e) {
      throw e;
    } catch (FileSystemException | UnsupportedOperationException e) {
      Files.move(from.toPath(), to.toPath());
    }
  }

  @Override
  public boolean delete(Path path, boolean recursive) throws IOException {
    removeChecksum(pathToFile(path));
    return super.delete(path, recursive);
  }

  /** Hadoop's readers would hold a new file against the checksum of the old one with its name. */
  private static void removeChecksum(File file) throws IOException {
    Files.deleteIfExists(file.toPath().resolveSibling("." + file.getName() + ".crc"));
  }

  private static void syncParent(File file) throws IOException {
    LocalTargetFile.syncFolder(Objects.requireNonNull(file.toPath().toAbsolutePath().getParent()));
  }
}
