package dev.dovetail.engine.folder.internal;

import dev.dovetail.format.io.LocalTargetFile;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;

/** A hidden folder in which outputs grow. Closing it unpublished removes all that it made. */
public final class Staging implements Closeable {
  private static final String PREFIX = ".dovetail-";

  private final Path output;
  private final Path folder;

  /** An output that exists is kept, since it may be a mount point or have its own permissions. */
  private final boolean insideOutput;

  private final List<Path> createdParents = new ArrayList<>();
  private final List<Path> moved = new ArrayList<>();
  private boolean published;

  private Staging(Path output) {
    this.output = output;
    this.insideOutput = Files.exists(output);
    String name = PREFIX + Long.toHexString(new Random().nextLong());
    this.folder = insideOutput ? output.resolve(name) : output.resolveSibling(name);
    for (Path at = output.getParent(); at != null && !Files.exists(at); at = at.getParent()) {
      createdParents.add(at);
    }
  }

  /** Creates nothing yet: the folder appears with the first file in it. */
  public static Staging of(Path output) throws IOException {
    return new Staging(realPath(output));
  }

  /** Throws IllegalArgumentException unless the output is new or empty, and outside the inputs. */
  public static void requireUsable(Path output, Set<Path> realInputFolders) throws IOException {
    Path real = realPath(output);
    for (Path at = real; at != null; at = at.getParent()) {
      if (realInputFolders.contains(at)) {
        throw new IllegalArgumentException(
            "the output " + output + " must lie outside the input " + at);
      }
      if (Files.exists(at, LinkOption.NOFOLLOW_LINKS) && !Files.isDirectory(at)) {
        throw new IllegalArgumentException(
            "the output must be a new or empty folder, but " + at + " is not a folder");
      }
    }
    List<Path> entries = Files.exists(real) ? FolderWalk.entries(real) : List.of();
    if (!entries.isEmpty()) {
      String name = FileNames.of(entries.get(0));
      throw new IllegalArgumentException(
          "the output must be a new or empty folder, but "
              + output
              + " holds "
              + name
              + (name.startsWith(PREFIX) ? ", from a run that is still going or was killed" : ""));
    }
  }

  /** Resolves the links in as much of a path as exists. */
  private static Path realPath(Path path) throws IOException {
    Path absolute = path.toAbsolutePath();
    Path parent = absolute.getParent();
    return parent == null || Files.exists(absolute)
        ? absolute.toRealPath()
        : realPath(parent).resolve(Objects.requireNonNull(absolute.getFileName())).normalize();
  }

  public Path folder() {
    return folder;
  }

  /** Moves the staged files, which must be durable, to the output. */
  public void publish() throws IOException {
    if (Thread.currentThread().isInterrupted()) {
      throw new InterruptedIOException("interrupted");
    }
    LocalTargetFile.createDurably(folder);
    if (insideOutput) {
      if (FolderWalk.entries(output).size() > 1) {
        throw new IOException(output + ": something else wrote to the folder during the run");
      }
      for (Path entry : FolderWalk.entries(folder)) {
        moved.add(Files.move(entry, output.resolve(folder.relativize(entry))));
      }
      Files.delete(folder);
    } else {
      moved.add(Files.move(folder, output, StandardCopyOption.ATOMIC_MOVE));
    }
    LocalTargetFile.syncFolder(Objects.requireNonNull(folder.getParent()));
    published = true;
  }

  @Override
  public void close() throws IOException {
    if (published) {
      return;
    }
    for (Path path : moved) {
      deleteTree(path);
    }
    deleteTree(folder);
    for (Path parent : createdParents) {
      if (Files.isDirectory(parent) && FolderWalk.entries(parent).isEmpty()) {
        Files.delete(parent);
      }
    }
  }

  private static void deleteTree(Path path) throws IOException {
    if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
      for (Path entry : FolderWalk.entries(path)) {
        deleteTree(entry);
      }
    }
    Files.deleteIfExists(path);
  }
}
