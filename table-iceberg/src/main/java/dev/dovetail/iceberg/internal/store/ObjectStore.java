package dev.dovetail.iceberg.internal.store;

import dev.dovetail.format.io.ByteSink;
import dev.dovetail.format.io.ByteSource;
import dev.dovetail.format.io.Location;
import dev.dovetail.format.io.Store;
import dev.dovetail.format.io.StoreEntry;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.time.Instant;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.iceberg.io.DelegateFileIO;
import org.apache.iceberg.io.FileInfo;
import org.jspecify.annotations.Nullable;

/**
 * An object store behind a {@code FileIO}. A folder is there for as long as a key lies under it.
 */
public final class ObjectStore implements Store {
  private static final Pattern FORBIDDEN = Pattern.compile("Status Code: 403\\b");

  private final DelegateFileIO io;

  public ObjectStore(DelegateFileIO io) {
    this.io = io;
  }

  @Override
  public boolean isFolder(Location location) throws IOException {
    return first(location, prefix(location)) != null || location.path().isEmpty();
  }

  /** Listing the key gives the same time as listing its folder, which asking for it would not. */
  @Override
  public @Nullable StoreEntry status(Location location) throws IOException {
    if (isFolder(location)) {
      return folder(location);
    }
    FileInfo first;
    try {
      first = first(location, url(location));
    } catch (AccessDeniedException e) {
      // A policy for a folder covers `name/`, which was just listed, and not `name`.
      return null;
    }
    return first != null && first.location().equals(location.name()) ? file(location, first) : null;
  }

  private @Nullable FileInfo first(Location asked, String prefix) throws IOException {
    try {
      Iterator<FileInfo> keys = io.listPrefix(prefix).iterator();
      return keys.hasNext() ? keys.next() : null;
    } catch (RuntimeException e) {
      throw failure(asked, e);
    }
  }

  @Override
  public List<StoreEntry> list(Location folder, Predicate<String> wanted) throws IOException {
    String prefix = prefix(folder);
    Map<String, StoreEntry> entries = new HashMap<>();
    try {
      for (FileInfo key : io.listPrefix(prefix)) {
        String rest = key.location().substring(prefix.length());
        int slash = rest.indexOf('/');
        String name = slash < 0 ? rest : rest.substring(0, slash);
        if (name.isEmpty() && key.size() > 0) {
          throw new IOException(key.location() + " has an empty name in its path; rename it");
        }
        // Tools mark a folder with an empty object, whose key may end in a slash or not.
        if (!name.isEmpty()
            && wanted.test(name)
            && (slash >= 0 || key.size() > 0 || !entries.containsKey(name + "/"))) {
          Location location = folder.resolve(name);
          entries.put(
              slash < 0 ? name : name + "/", slash < 0 ? file(location, key) : folder(location));
        }
      }
    } catch (RuntimeException e) {
      throw failure(folder, e);
    }
    return List.copyOf(entries.values());
  }

  private static String prefix(Location folder) throws IOException {
    return folder.path().isEmpty() ? folder.root() : url(folder) + "/";
  }

  /** Iceberg's client cuts a key at either sign, and would read or write another object. */
  private static String url(Location location) throws IOException {
    if (location.path().contains("?") || location.path().contains("#")) {
      throw new IOException(location + ": a key with ? or # cannot be used; rename it");
    }
    return location.name();
  }

  private static StoreEntry folder(Location location) {
    return new StoreEntry(location, StoreEntry.Kind.FOLDER, 0, Instant.EPOCH);
  }

  private static StoreEntry file(Location location, FileInfo key) {
    return new StoreEntry(
        location, StoreEntry.Kind.FILE, key.size(), Instant.ofEpochMilli(key.createdAtMillis()));
  }

  @Override
  public ByteSource open(StoreEntry file) throws IOException {
    return new StoredSource(io.newInputFile(url(file.location()), file.length()), file.length())
        .open();
  }

  @Override
  public ByteSink create(Location file) throws IOException {
    return target(file).create();
  }

  @Override
  public void delete(Location location) throws IOException {
    target(location).delete();
  }

  private StoredTarget target(Location file) throws IOException {
    return new StoredTarget(io, io.newOutputFile(url(file)));
  }

  /** {@code s3a} is Hadoop's name for the same store. */
  @Override
  public Location real(Location location) {
    return new Location(this, location.root().replace("s3a://", "s3://"), location.path());
  }

  private static IOException failure(Location location, RuntimeException cause) {
    String message = String.valueOf(cause.getMessage());
    return FORBIDDEN.matcher(message).find()
        ? StoreCall.denied(location.name(), cause)
        : StoreCall.failure(location.name(), cause);
  }
}
