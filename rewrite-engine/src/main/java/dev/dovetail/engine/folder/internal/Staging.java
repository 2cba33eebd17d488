package dev.dovetail.engine.folder.internal;

import dev.dovetail.engine.internal.Interrupts;
import dev.dovetail.format.io.ByteSink;
import dev.dovetail.format.io.Location;
import dev.dovetail.format.io.Store;
import dev.dovetail.format.io.StoreEntry;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Where outputs grow: a hidden folder. On a store without renames they grow in the output itself,
 * beside a hidden file that marks it as unfinished. Closing it unpublished removes all that it
 * made.
 */
public final class Staging implements Closeable {
  private final Location output;
  private final Location hidden;

  /** An output that exists is kept, since it may be a mount point or have its own permissions. */
  private final boolean insideOutput;

  private final List<Location> createdParents = new ArrayList<>();
  private final Collection<Location> visible = new ConcurrentLinkedQueue<>();
  private boolean published;

  /** Creates nothing yet. */
  public Staging(Location wanted) throws IOException {
    this.output = realPath(wanted);
    this.insideOutput = !canRename() || output.exists();
    String name = FileNames.OWN_PREFIX + Long.toHexString(new Random().nextLong());
    this.hidden = insideOutput ? output.resolve(name) : output.resolveSibling(name);
    for (Location at = output.parent();
        !insideOutput && at != null && !at.exists();
        at = at.parent()) {
      createdParents.add(at);
    }
  }

  /** Throws IllegalArgumentException unless the output is new or empty, and outside the inputs. */
  public static void requireUsable(Location output, Set<Location> realInputFolders)
      throws IOException {
    Location real = realPath(output);
    for (Location at = real; at != null; at = at.parent()) {
      if (realInputFolders.contains(at)) {
        throw new IllegalArgumentException(
            "the output "
                + output
                + " must lie outside the input "
                + at
                + "; to replace the files where they are, use --in-place without -o");
      }
      // An object store's keys may lie under another key.
      StoreEntry entry =
          at.equals(real) || real.store() instanceof Store.Renames ? at.status() : null;
      if (entry != null && !entry.isFolder()) {
        throw new IllegalArgumentException(
            "the output must be a new or empty folder, but " + at + " is not a folder");
      }
    }
    List<StoreEntry> entries = real.exists() ? real.list() : List.of();
    if (!entries.isEmpty()) {
      String name = entries.get(0).fileName();
      throw new IllegalArgumentException(
          "the output must be a new or empty folder, but "
              + output
              + " holds "
              + name
              + (name.startsWith(FileNames.OWN_PREFIX)
                  ? ", from a run that is still going or was killed"
                  : ""));
    }
  }

  /** Resolves the links in as much of a path as exists. */
  private static Location realPath(Location path) throws IOException {
    Location parent = path.parent();
    if (parent == null || !(path.store() instanceof Store.Renames) || path.isFolder()) {
      return path.real();
    }
    return realPath(parent).resolve(path.fileName()).absolute();
  }

  boolean canRename() {
    return output.store() instanceof Store.Renames;
  }

  Location folder() {
    return canRename() ? hidden : output;
  }

  /** Comes before the first output. */
  public void begin() throws IOException {
    if (!canRename()) {
      try (ByteSink marker = hidden.create()) {
        marker.finish();
      }
      requireNoOtherWriter();
    }
  }

  /** Notes a file that the run created. Many threads call it at once. */
  void own(Location file) {
    if (!canRename()) {
      visible.add(file);
    }
  }

  /** Makes the staged files, which must be durable, the output. */
  public void publish() throws IOException {
    Interrupts.check();
    if (!(output.store() instanceof Store.Renames store)) {
      hidden.delete();
    } else if (insideOutput) {
      store.createFolder(hidden);
      requireNoOtherWriter();
      for (StoreEntry entry : hidden.list()) {
        move(store, entry.location(), output.resolve(entry.fileName()));
      }
      hidden.delete();
      store.sync(output);
    } else {
      store.createFolder(hidden);
      move(store, hidden, output);
      store.sync(Objects.requireNonNull(output.parent()));
    }
    published = true;
  }

  private void requireNoOtherWriter() throws IOException {
    if (output.list().size() > 1) {
      throw new IOException(output + ": something else wrote to the folder during the run");
    }
  }

  private void move(Store.Renames store, Location from, Location to) throws IOException {
    try {
      store.rename(from, to);
      visible.add(to);
    } catch (IOException e) {
      // A remote store may have done it, and lost the reply.
      if (!Interrupts.despite(from::exists)) {
        visible.add(to);
      }
      throw e;
    }
  }

  @Override
  public void close() throws IOException {
    if (!published) {
      Interrupts.runDespite(this::discard);
    }
  }

  private void discard() throws IOException {
    visible.add(hidden);
    for (Location path : visible) {
      StoreEntry entry = path.status();
      if (entry != null) {
        deleteTree(entry);
      }
    }
    for (Location parent : createdParents) {
      if (parent.isFolder() && parent.list().isEmpty()) {
        parent.delete();
      }
    }
  }

  private static void deleteTree(StoreEntry top) throws IOException {
    if (top.isFolder()) {
      for (StoreEntry entry : top.location().list()) {
        deleteTree(entry);
      }
    }
    top.location().delete();
  }
}
