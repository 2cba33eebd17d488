package dev.dovetail.format.io;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Where folders of files live: the local disk, HDFS or an object store. Every store reads ranges,
 * creates, lists and deletes. The nested interfaces are what only some can do. Many threads call a
 * store at once.
 */
public interface Store {
  /** What is at a location, behind any link; null if nothing is. */
  @Nullable StoreEntry status(Location location) throws IOException;

  /** An object store can tell this in fewer requests than a whole status takes. */
  default boolean isFolder(Location location) throws IOException {
    StoreEntry entry = status(location);
    return entry != null && entry.isFolder();
  }

  /** Those entries of a folder whose names are wanted, in any order. Links are not followed. */
  List<StoreEntry> list(Location folder, Predicate<String> wanted) throws IOException;

  ByteSource open(StoreEntry file) throws IOException;

  /** Creates a file, which must not exist yet, and the folders above it. */
  ByteSink create(Location file) throws IOException;

  /** Removes a file or an empty folder, if it is there. */
  void delete(Location location) throws IOException;

  /** The same location, named from the store's root. */
  default Location absolute(Location location) {
    return location;
  }

  /** The absolute name, without links, of something that exists. */
  default Location real(Location location) throws IOException {
    return location;
  }

  /** See {@link SourceFile#isLocal}. */
  default boolean isLocal() {
    return false;
  }

  /** A store with true folders, between which a name moves in one step. */
  interface Renames extends Store {
    /** Creates a folder and those above it, durably. */
    void createFolder(Location folder) throws IOException;

    /** Moves a file or folder to a name that is free. */
    void rename(Location from, Location to) throws IOException;

    /** Makes the renames and deletions in a folder survive a power cut. */
    void sync(Location folder) throws IOException;
  }

  /** A store that knows which files a living process holds. */
  interface Locks extends Store {
    /** Creates a file, and holds it until the result is closed or this process ends. */
    Closeable hold(Location file) throws IOException;

    /** Whether the process that called {@link #hold} on a file still holds it. */
    boolean isHeld(Location file) throws IOException;

    /** Those of some files, named by their real locations, that are open for writing. */
    Set<Location> beingWritten(Set<Location> files) throws IOException;
  }

  /** A store whose files have owners and permissions. */
  interface Owners extends Store {
    Access access(Location location) throws IOException;

    void setAccess(Location location, Access access) throws IOException;
  }

  /**
   * Who may use a file.
   *
   * @param acl the store's own spelling of further entries; empty for none
   */
  record Access(String owner, String group, int mode, String acl) {}
}
