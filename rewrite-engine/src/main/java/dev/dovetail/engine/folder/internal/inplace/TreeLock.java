package dev.dovetail.engine.folder.internal.inplace;

import dev.dovetail.engine.folder.FolderListing;
import dev.dovetail.engine.folder.internal.FileNames;
import dev.dovetail.engine.internal.Interrupts;
import dev.dovetail.format.io.Location;
import dev.dovetail.format.io.Store;
import dev.dovetail.format.io.StoreEntry;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Keeps other runs out of a folder, and out of those above and below it. A run first holds a file
 * of its own and then looks for others', so of two runs at least one sees the other. The file of a
 * run that was killed is held by nobody, and is removed.
 */
final class TreeLock implements Closeable {
  private static final String PREFIX = FileNames.OWN_PREFIX + "lock-";
  private static final int ATTEMPTS = 4;
  private static final int LONGEST_PAUSE_MILLIS = 150;

  private final Store.Locks store;
  private final Location file;
  private @Nullable Closeable hold;

  private TreeLock(Location root) {
    this.store = (Store.Locks) root.store();
    this.file = root.resolve(PREFIX + Long.toHexString(ThreadLocalRandom.current().nextLong()));
  }

  /** Work on the files of a tree, as listed while it is locked. */
  interface Work<T> {
    T run(FolderListing listing, TreeLock lock) throws IOException;
  }

  /** Two runs that start together both step back, so each tries a few times. */
  static <T> T holding(Tree tree, Work<T> work) throws IOException {
    for (int attempt = 1; ; attempt++) {
      Location rival;
      try (TreeLock lock = new TreeLock(tree.root())) {
        lock.hold = lock.store.hold(lock.file);
        rival = lock.rivalAtOrAbove(tree.root());
        if (rival == null) {
          FolderListing listing = tree.list();
          rival = lock.rivalAmong(listing.hidden());
          if (rival == null) {
            lock.requireHeld();
            return work.run(listing, lock);
          }
        }
      }
      if (attempt == ATTEMPTS) {
        throw new IOException(
            "another run is at work in "
                + rival.parent()
                + "; wait for it to end"
                + (rival.store().isLocal() ? "" : ", or for a minute if it was killed"));
      }
      LockSupport.parkNanos(
          TimeUnit.MILLISECONDS.toNanos(ThreadLocalRandom.current().nextInt(LONGEST_PAUSE_MILLIS)));
      Interrupts.check();
    }
  }

  private @Nullable Location rivalAtOrAbove(Location root) throws IOException {
    for (Location at = root; at != null; at = at.parent()) {
      Location rival = rivalAmong(locksIn(at));
      if (rival != null) {
        return rival;
      }
    }
    return null;
  }

  private static List<StoreEntry> locksIn(Location folder) throws IOException {
    try {
      return folder.list(name -> name.startsWith(PREFIX));
    } catch (AccessDeniedException notOurs) {
      // A run up there still finds this one's lock on its way down.
      return List.of();
    }
  }

  private @Nullable Location rivalAmong(List<StoreEntry> entries) throws IOException {
    for (StoreEntry entry : entries) {
      Location other = entry.location();
      if (other.fileName().startsWith(PREFIX) && !other.equals(file)) {
        if (store.isHeld(other)) {
          return other;
        }
        removeAbandoned(other);
      }
    }
    return null;
  }

  private static void removeAbandoned(Location lock) throws IOException {
    try {
      lock.delete();
    } catch (AccessDeniedException notOurs) {
      // Held by nobody, it is in nobody's way.
    }
  }

  /** On HDFS, a run that stalls for a minute passes for dead, and the next removes its file. */
  void requireHeld() throws IOException {
    if (!file.exists()) {
      throw new IOException("the lock " + file + " was removed, so another run may be at work");
    }
  }

  /** A failure here must not hide how the run ended. The next run removes what is left. */
  @Override
  public void close() {
    for (Interrupts.Step step : List.<Interrupts.Step>of(this::release, file::delete)) {
      try {
        Interrupts.runDespite(step);
      } catch (IOException leftForTheNextRun) {
        // See above.
      }
    }
  }

  private void release() throws IOException {
    if (hold != null) {
      hold.close();
    }
  }
}
