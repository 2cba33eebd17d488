package dev.dovetail.iceberg.internal.store;

import dev.dovetail.format.io.ByteSink;
import dev.dovetail.format.io.ByteSource;
import dev.dovetail.format.io.Location;
import dev.dovetail.format.io.Store;
import dev.dovetail.format.io.StoreEntry;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.AclEntry;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.security.AccessControlException;
import org.apache.iceberg.hadoop.HadoopInputFile;
import org.apache.iceberg.hadoop.HadoopOutputFile;
import org.jspecify.annotations.Nullable;

/** One HDFS cluster, through a client of its own, whose leases end when it is closed. */
public final class HdfsStore implements Store.Renames, Store.Locks, Store.Owners, Closeable {
  private final DistributedFileSystem hdfs;

  private interface Call<T> {
    T on(Path path) throws IOException;
  }

  private interface Change {
    void on(Path path) throws IOException;
  }

  private HdfsStore(DistributedFileSystem hdfs) {
    this.hdfs = hdfs;
  }

  /** An empty authority stands for {@code fs.defaultFS}. */
  public static HdfsStore open(String authority, Configuration configuration) throws IOException {
    URI cluster = URI.create("hdfs://" + authority + "/");
    try {
      return new HdfsStore((DistributedFileSystem) FileSystem.newInstance(cluster, configuration));
    } catch (IOException | RuntimeException e) {
      throw StoreCall.failure(cluster.toString(), e);
    }
  }

  /** The same for every spelling of the cluster's address. */
  public String cluster() {
    return hdfs.getCanonicalServiceName();
  }

  public Location locate(String path) {
    if (path.contains(":")) {
      throw new IllegalArgumentException(
          "HDFS allows no colon in a name, but /" + path + " has one");
    }
    return new Location(this, hdfs.getUri() + "/", path);
  }

  private Path path(Location location) {
    return new Path(hdfs.getScheme(), hdfs.getUri().getAuthority(), "/" + location.path());
  }

  private <T> T call(Location location, Call<T> call) throws IOException {
    try {
      return call.on(path(location));
    } catch (FileNotFoundException e) {
      throw new NoSuchFileException(location.name());
    } catch (AccessControlException e) {
      throw StoreCall.denied(location.name(), e);
    } catch (IOException | RuntimeException e) {
      throw StoreCall.failure(location.name(), e);
    }
  }

  private void change(Location location, Change change) throws IOException {
    call(
        location,
        path -> {
          change.on(path);
          return true;
        });
  }

  @Override
  public @Nullable StoreEntry status(Location location) throws IOException {
    try {
      return entry(location, call(location, hdfs::getFileStatus));
    } catch (NoSuchFileException e) {
      return null;
    }
  }

  private static StoreEntry entry(Location location, FileStatus status) {
    StoreEntry.Kind kind =
        status.isDirectory()
            ? StoreEntry.Kind.FOLDER
            : status.isFile() ? StoreEntry.Kind.FILE : StoreEntry.Kind.OTHER;
    return new StoreEntry(
        location, kind, status.getLen(), Instant.ofEpochMilli(status.getModificationTime()));
  }

  @Override
  public List<StoreEntry> list(Location folder, Predicate<String> wanted) throws IOException {
    List<StoreEntry> entries = new ArrayList<>();
    for (FileStatus status : call(folder, hdfs::listStatus)) {
      String name = status.getPath().getName();
      if (wanted.test(name)) {
        entries.add(entry(folder.resolve(name), status));
      }
    }
    return entries;
  }

  @Override
  public ByteSource open(StoreEntry file) throws IOException {
    return new StoredSource(
            HadoopInputFile.fromPath(path(file.location()), file.length(), hdfs), file.length())
        .open();
  }

  @Override
  public ByteSink create(Location file) throws IOException {
    return StoredTarget.create(HadoopOutputFile.fromPath(path(file), hdfs));
  }

  @Override
  public void delete(Location location) throws IOException {
    change(location, path -> hdfs.delete(path, false));
  }

  @Override
  public void createFolder(Location folder) throws IOException {
    change(folder, hdfs::mkdirs);
  }

  @Override
  public void rename(Location from, Location to) throws IOException {
    change(from, path -> hdfs.rename(path, path(to), Options.Rename.NONE));
  }

  @Override
  public void sync(Location folder) {
    // The name node logs each change before it replies.
  }

  /** A file that is open for writing is leased to its writer, who keeps renewing the lease. */
  @Override
  public Closeable hold(Location file) throws IOException {
    return call(file, path -> hdfs.create(path, false));
  }

  /** Only a second writer learns whether a lease has run out, a minute after its last renewal. */
  @Override
  public boolean isHeld(Location file) throws IOException {
    return call(
        file,
        path -> {
          try {
            if (!hdfs.isFileClosed(path)) {
              hdfs.append(path).close();
            }
            return false;
          } catch (FileNotFoundException released) {
            return false;
          } catch (AccessControlException anotherUsers) {
            return true;
          } catch (RemoteException e) {
            boolean leased = e.getClassName().endsWith(".AlreadyBeingCreatedException");
            if (leased || e.getClassName().endsWith(".RecoveryInProgressException")) {
              return leased;
            }
            throw e;
          }
        });
  }

  @Override
  public Set<Location> beingWritten(Set<Location> files) throws IOException {
    Set<Location> open = ConcurrentHashMap.newKeySet();
    Requests.forEach(
        List.copyOf(files),
        file -> {
          try {
            if (!call(file, hdfs::isFileClosed)) {
              open.add(file);
            }
          } catch (NoSuchFileException movedByItsWriter) {
            open.add(file);
          }
        });
    return open;
  }

  @Override
  public Access access(Location location) throws IOException {
    return call(
        location,
        path -> {
          FileStatus status = hdfs.getFileStatus(path);
          String acl =
              status.hasAcl() ? AclEntry.aclSpecToString(hdfs.getAclStatus(path).getEntries()) : "";
          return new Access(
              status.getOwner(), status.getGroup(), status.getPermission().toShort(), acl);
        });
  }

  @Override
  public void setAccess(Location location, Access access) throws IOException {
    Access now = access(location);
    change(
        location,
        path -> {
          if (!now.acl().equals(access.acl())) {
            hdfs.removeAcl(path);
            if (!access.acl().isEmpty()) {
              hdfs.modifyAclEntries(path, AclEntry.parseAclSpec(access.acl(), true));
            }
          }
          hdfs.setPermission(path, new FsPermission((short) access.mode()));
          if (!now.owner().equals(access.owner()) || !now.group().equals(access.group())) {
            hdfs.setOwner(path, access.owner(), access.group());
          }
        });
  }

  @Override
  public void close() throws IOException {
    hdfs.close();
  }
}
