package dev.dovetail.format.io;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Which local files living processes hold. The system lets go of them when a process ends. */
final class LocalLocks {
  private static final int OWNER_WRITES = 0200;

  /**
   * The files that this JVM holds. Closing any handle of a file drops the process's lock on it, so
   * these are never opened a second time.
   */
  private static final Set<Path> HELD = new HashSet<>();

  private LocalLocks() {}

  static synchronized Closeable hold(Path file) throws IOException {
    FileChannel channel =
        FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    try {
      // This waits only while another process looks whether the file is held.
      channel.lock();
    } catch (IOException | RuntimeException e) {
      channel.close();
      throw e;
    }
    HELD.add(file);
    return () -> release(file, channel);
  }

  private static synchronized void release(Path file, FileChannel channel) throws IOException {
    HELD.remove(file);
    channel.close();
  }

  static synchronized boolean isHeld(Path file) throws IOException {
    if (HELD.contains(file)) {
      return true;
    }
    try (FileChannel channel = FileChannel.open(file)) {
      return channel.tryLock(0, Long.MAX_VALUE, true) == null;
    } catch (OverlappingFileLockException byAnotherClassLoader) {
      return true;
    } catch (NoSuchFileException released) {
      return false;
    }
  }

  /** Only Linux tells, and only of the processes that this user may look into. */
  static Set<Path> openForWriting() {
    Set<Path> files = new HashSet<>();
    for (Path process : visibleEntries(Path.of("/proc"), "[0-9]*")) {
      for (Path handle : visibleEntries(process.resolve("fd"), "*")) {
        try {
          int mode = (Integer) Files.getAttribute(handle, "unix:mode", LinkOption.NOFOLLOW_LINKS);
          if ((mode & OWNER_WRITES) != 0) {
            files.add(Files.readSymbolicLink(handle));
          }
        } catch (IOException closedMeanwhile) {
          // Then it is not open.
        }
      }
    }
    return files;
  }

  private static List<Path> visibleEntries(Path folder, String glob) {
    List<Path> entries = new ArrayList<>();
    try (DirectoryStream<Path> stream = Files.newDirectoryStream(folder, glob)) {
      stream.forEach(entries::add);
      return entries;
    } catch (IOException | DirectoryIteratorException endedOrNotOurs) {
      return entries;
    }
  }
}
