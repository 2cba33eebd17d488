package dev.dovetail.format.io;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A place in a store. Names stand for themselves: nothing is escaped, and no locale has a say.
 *
 * @param root such as {@code /} or {@code s3://bucket/}; empty for a relative path
 * @param path the names below the root, with a slash between them
 */
public record Location(Store store, String root, String path) implements TargetFile {
  /** A place on the local disk. */
  public static Location of(Path path) {
    return LocalStore.locate(path);
  }

  @Override
  public String name() {
    return root + path;
  }

  /** The last name; empty for a root. */
  public String fileName() {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  /** Null for a root, and for the empty path. */
  public @Nullable Location parent() {
    return path.isEmpty()
        ? null
        : new Location(store, root, path.substring(0, Math.max(0, path.lastIndexOf('/'))));
  }

  /** What lies one or more names further down. */
  public Location resolve(String names) {
    return new Location(store, root, join(path, names));
  }

  public Location resolveSibling(String name) {
    return Objects.requireNonNullElse(parent(), this).resolve(name);
  }

  /** Joins two relative paths, either of which may be empty. */
  public static String join(String first, String second) {
    return first.isEmpty() ? second : second.isEmpty() ? first : first + "/" + second;
  }

  /** Whether this is {@code folder} or lies under it, going by the names alone. */
  public boolean isWithin(Location folder) {
    return root.equals(folder.root)
        && (folder.path.isEmpty() || (path + "/").startsWith(folder.path + "/"));
  }

  public Location absolute() {
    return store.absolute(this);
  }

  public Location real() throws IOException {
    return store.real(this);
  }

  public @Nullable StoreEntry status() throws IOException {
    return store.status(this);
  }

  /** The status of something that must exist. */
  public StoreEntry entry() throws IOException {
    StoreEntry entry = status();
    if (entry == null) {
      throw new NoSuchFileException(name());
    }
    return entry;
  }

  public boolean exists() throws IOException {
    return status() != null;
  }

  public boolean isFolder() throws IOException {
    return store.isFolder(this);
  }

  /** This folder's entries, in the order of their names' UTF-8 bytes. */
  public List<StoreEntry> list() throws IOException {
    return list(name -> true);
  }

  public List<StoreEntry> list(Predicate<String> wanted) throws IOException {
    List<StoreEntry> entries = new ArrayList<>(store.list(this, wanted));
    entries.sort((a, b) -> compareCodePoints(a.location().path, b.location().path));
    return entries;
  }

  @Override
  public ByteSink create() throws IOException {
    return store.create(this);
  }

  @Override
  public void delete() throws IOException {
    store.delete(this);
  }

  private static int compareCodePoints(String a, String b) {
    for (int i = 0; i < Math.min(a.length(), b.length()); i++) {
      if (a.charAt(i) != b.charAt(i)) {
        return Integer.compare(a.codePointAt(i), b.codePointAt(i));
      }
    }
    return Integer.compare(a.length(), b.length());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Location that
        && path.equals(that.path)
        && root.equals(that.root)
        && store.equals(that.store);
  }

  @Override
  public int hashCode() {
    return path.hashCode();
  }

  @Override
  public String toString() {
    return name();
  }
}
