package dev.dovetail.format.io;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The local disk, and whatever is mounted on it. */
public final class LocalStore implements Store.Renames, Store.Locks, Store.Owners {
  private static final LocalStore INSTANCE = new LocalStore();
  private static final int PERMISSION_BITS = 07777;
  private static final Access NO_OWNERS = new Access("", "", 0, "");

  private LocalStore() {}

  static Location locate(Path path) {
    if (!path.getFileSystem().equals(FileSystems.getDefault())) {
      throw new IllegalArgumentException(path.toUri() + " is not on the local disk");
    }
    int names = path.getNameCount();
    return new Location(
        INSTANCE,
        Objects.toString(path.getRoot(), ""),
        names == 0 ? "" : LocalNames.text(path.subpath(0, names)));
  }

  /** For a path with slashes that the locale cannot spell. Its names are taken as UTF-8. */
  public static Location parse(String text) {
    boolean absolute = text.startsWith("/");
    return locate(LocalNames.path(absolute ? "/" : "", text.replaceAll("^/+|(?<=/)/+", "")));
  }

  /** The path of a location on the local disk. */
  public static Path path(Location location) {
    return LocalNames.path(location.root(), location.path());
  }

  @Override
  public @Nullable StoreEntry status(Location location) throws IOException {
    Path path = path(location);
    try {
      return entry(location, path);
    } catch (FileSystemException e) {
      if (!(e instanceof AccessDeniedException) && Files.isSymbolicLink(path)) {
        return entry(location, path, LinkOption.NOFOLLOW_LINKS);
      }
      // The JDK has no exception of its own for a path that leads through a file.
      if (e instanceof NoSuchFileException || leadsThroughFile(path)) {
        return null;
      }
      throw e;
    }
  }

  private static boolean leadsThroughFile(Path path) {
    Path above = path.getParent();
    return above != null && (Files.isRegularFile(above) || leadsThroughFile(above));
  }

  private static StoreEntry entry(Location location, Path path, LinkOption... options)
      throws IOException {
    BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class, options);
    StoreEntry.Kind kind =
        file.isRegularFile()
            ? StoreEntry.Kind.FILE
            : file.isDirectory()
                ? StoreEntry.Kind.FOLDER
                : file.isSymbolicLink() ? StoreEntry.Kind.LINK : StoreEntry.Kind.OTHER;
    return new StoreEntry(location, kind, file.size(), file.lastModifiedTime().toInstant());
  }

  @Override
  public List<StoreEntry> list(Location folder, Predicate<String> wanted) throws IOException {
    List<StoreEntry> entries = new ArrayList<>();
    try (DirectoryStream<Path> paths = Files.newDirectoryStream(path(folder))) {
      for (Path path : paths) {
        String name = LocalNames.text(Objects.requireNonNull(path.getFileName()));
        try {
          if (wanted.test(name)) {
            entries.add(entry(folder.resolve(name), path, LinkOption.NOFOLLOW_LINKS));
          }
        } catch (NoSuchFileException goneMeanwhile) {
          // A listing made a moment later would lack it too.
        }
      }
    } catch (DirectoryIteratorException e) {
      throw e.getCause();
    }
    return entries;
  }

  @Override
  public ByteSource open(StoreEntry file) throws IOException {
    return new LocalSourceFile(path(file.location()), file.length(), FileTime.from(file.modified()))
        .open();
  }

  @Override
  public ByteSink create(Location file) throws IOException {
    return new LocalTargetFile(path(file)).create();
  }

  @Override
  public void delete(Location location) throws IOException {
    Files.deleteIfExists(path(location));
  }

  @Override
  public Location absolute(Location location) {
    return sameStore(location, path(location).toAbsolutePath().normalize());
  }

  @Override
  public Location real(Location location) throws IOException {
    return sameStore(location, path(location).toRealPath());
  }

  /** A store that wraps this one must get its own locations back. */
  private static Location sameStore(Location asked, Path answer) {
    Location found = locate(answer);
    return new Location(asked.store(), found.root(), found.path());
  }

  @Override
  public boolean isLocal() {
    return true;
  }

  @Override
  public void createFolder(Location folder) throws IOException {
    LocalTargetFile.createDurably(path(folder));
  }

  /** A plain move would check the name too, but copies if it cannot rename. */
  @Override
  public void rename(Location from, Location to) throws IOException {
    if (status(to) != null) {
      throw new FileAlreadyExistsException(to.name());
    }
    Files.move(path(from), path(to), StandardCopyOption.ATOMIC_MOVE);
  }

  @Override
  public void sync(Location folder) throws IOException {
    LocalTargetFile.syncFolder(path(folder));
  }

  @Override
  public Closeable hold(Location file) throws IOException {
    return LocalLocks.hold(path(file));
  }

  @Override
  public boolean isHeld(Location file) throws IOException {
    return LocalLocks.isHeld(path(file));
  }

  @Override
  public Set<Location> beingWritten(Set<Location> files) {
    Set<Path> open = LocalLocks.openForWriting();
    return files.stream().filter(file -> open.contains(path(file))).collect(Collectors.toSet());
  }

  /** Owners are numbers, since a container often has no names for them. */
  @Override
  public Access access(Location location) throws IOException {
    if (!FileSystems.getDefault().supportedFileAttributeViews().contains("unix")) {
      return NO_OWNERS;
    }
    Map<String, Object> unix = Files.readAttributes(path(location), "unix:uid,gid,mode");
    int mode = (Integer) Objects.requireNonNull(unix.get("mode"));
    return new Access(
        String.valueOf(unix.get("uid")),
        String.valueOf(unix.get("gid")),
        mode & PERMISSION_BITS,
        "");
  }

  /** Sets only what differs, since some mounts refuse every change. */
  @Override
  public void setAccess(Location location, Access access) throws IOException {
    Access now = access(location);
    Path path = path(location);
    if (!now.owner().equals(access.owner())) {
      Files.setAttribute(
          path, "unix:uid", Integer.valueOf(access.owner()), LinkOption.NOFOLLOW_LINKS);
    }
    if (!now.group().equals(access.group())) {
      Files.setAttribute(
          path, "unix:gid", Integer.valueOf(access.group()), LinkOption.NOFOLLOW_LINKS);
    }
    if (now.mode() != access.mode()) {
      Files.setAttribute(path, "unix:mode", access.mode());
    }
  }
}
