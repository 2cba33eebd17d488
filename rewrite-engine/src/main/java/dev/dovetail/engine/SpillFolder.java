package dev.dovetail.engine;

import dev.dovetail.format.io.ByteSink;
import dev.dovetail.format.io.Bytes;
import dev.dovetail.format.io.TargetFile;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/**
 * A folder of temporary files that only the user can read. It is made when the first file is asked
 * for, and removed with all its files on closing, or when the JVM is told to end.
 */
public final class SpillFolder implements Closeable {
  private final Path parent;
  private final Thread onExit = new Thread(this::removeOnExit, "dovetail-spill");
  private @Nullable Path folder;
  private boolean closed;
  private int files;

  public SpillFolder(EngineOptions options) {
    parent = options.spillPath();
  }

  /** The path of a file that does not exist yet. */
  public synchronized Path newPath() throws IOException {
    if (closed) {
      throw new InterruptedIOException("the temporary folder has been removed");
    }
    if (folder == null) {
      try {
        folder = Files.createTempDirectory(Files.createDirectories(parent), ".dovetail-spill-");
      } catch (IOException e) {
        throw new IOException(
            "cannot make a temporary folder in " + parent + "; name another with --spill-dir", e);
      }
      Runtime.getRuntime().addShutdownHook(onExit);
    }
    return folder.resolve(files++ + ".parquet");
  }

  /** A file at one of the {@link #newPath}s. It is not synced, as it need not outlive a crash. */
  public static TargetFile target(Path path) {
    return new Unsynced(path);
  }

  @Override
  public synchronized void close() throws IOException {
    remove();
    try {
      Runtime.getRuntime().removeShutdownHook(onExit);
    } catch (IllegalStateException exiting) {
      // The hook runs, and finds nothing to do.
    }
  }

  private void removeOnExit() {
    try {
      remove();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private synchronized void remove() throws IOException {
    closed = true;
    if (folder != null) {
      try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
        for (Path entry : entries) {
          Files.deleteIfExists(entry);
        }
      }
      Files.delete(folder);
      folder = null;
    }
  }

  private record Unsynced(Path path) implements TargetFile {
    private static final int STEP = 256 << 10;

    @Override
    public String name() {
      return path.toString();
    }

    @Override
    public ByteSink create() throws IOException {
      OutputStream out =
          new BufferedOutputStream(
              Files.newOutputStream(path, StandardOpenOption.CREATE_NEW), STEP);
      return new ByteSink() {
        @Override
        public void write(Bytes bytes) throws IOException {
          out.write(bytes.array(), bytes.offset(), bytes.length());
        }

        @Override
        public void finish() throws IOException {
          out.close();
        }

        @Override
        public void close() throws IOException {
          out.close();
        }
      };
    }

    @Override
    public void delete() throws IOException {
      Files.deleteIfExists(path);
    }
  }
}
