package dev.dovetail.engine.folder;

import dev.dovetail.engine.internal.Interrupts;
import dev.dovetail.format.io.ByteSink;
import dev.dovetail.format.io.ByteSource;
import dev.dovetail.format.io.Bytes;
import dev.dovetail.format.io.LocalStore;
import dev.dovetail.format.io.Location;
import dev.dovetail.format.io.Store;
import dev.dovetail.format.io.StoreEntry;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;

/** The local disk, with a hook around each call. It skips the syncs, for speed. */
final class FaultyStore implements Store.Renames, Store.Locks, Store.Owners {
  /** Calls that change what a later run would find. */
  static final Set<String> CHANGES =
      Set.of("create", "write", "delete", "createFolder", "rename", "hold", "setAccess");

  /** Stands between the product and the disk. */
  interface Hook {
    void around(String call, Step real) throws IOException;
  }

  interface Step {
    void run() throws IOException;
  }

  private final LocalStore disk = (LocalStore) Location.of(Path.of("")).store();
  private final Hook hook;
  private final Set<Closeable> open = ConcurrentHashMap.newKeySet();

  FaultyStore(Hook hook) {
    this.hook = hook;
  }

  Location at(Path path) {
    Location local = Location.of(path);
    return new Location(this, local.root(), local.path());
  }

  /** The handles that the product never tried to close. */
  int openHandles() {
    return open.size();
  }

  private <T> T call(String name, Interrupts.Work<T> real) throws IOException {
    AtomicReference<T> result = new AtomicReference<>();
    hook.around(name, () -> result.set(real.run()));
    return result.get();
  }

  /** A handle that the product does not get is not its to close. */
  private <T extends Closeable> T opening(String name, Interrupts.Work<T> real) throws IOException {
    AtomicReference<T> handle = new AtomicReference<>();
    try {
      hook.around(name, () -> handle.set(real.run()));
    } catch (IOException e) {
      if (handle.get() != null) {
        handle.get().close();
      }
      throw e;
    }
    open.add(handle.get());
    return handle.get();
  }

  /** As in the system, a close that fails still frees the handle. */
  private void closing(String name, Closeable handle) throws IOException {
    if (open.remove(handle)) {
      handle.close();
      hook.around(name, () -> {});
    }
  }

  @Override
  public StoreEntry status(Location location) throws IOException {
    return call("status", () -> disk.status(location));
  }

  @Override
  public List<StoreEntry> list(Location folder, Predicate<String> wanted) throws IOException {
    return call("list", () -> disk.list(folder, wanted));
  }

  @Override
  public ByteSource open(StoreEntry file) throws IOException {
    ByteSource source = opening("open", () -> disk.open(file));
    return new ByteSource() {
      @Override
      public void read(long position, byte[] into, int offset, int length) throws IOException {
        hook.around("read", () -> source.read(position, into, offset, length));
      }

      @Override
      public void close() throws IOException {
        closing("close", source);
      }
    };
  }

  @Override
  public ByteSink create(Location file) throws IOException {
    Path path = LocalStore.path(file);
    OutputStream out =
        opening(
            "create",
            () -> {
              Files.createDirectories(path.getParent());
              return Files.newOutputStream(path, StandardOpenOption.CREATE_NEW);
            });
    return new ByteSink() {
      @Override
      public void write(Bytes bytes) throws IOException {
        hook.around("write", () -> out.write(bytes.array(), bytes.offset(), bytes.length()));
      }

      @Override
      public void finish() throws IOException {
        closing("finish", out);
      }

      @Override
      public void close() throws IOException {
        closing("close", out);
      }
    };
  }

  @Override
  public void delete(Location location) throws IOException {
    hook.around("delete", () -> disk.delete(location));
  }

  @Override
  public Location absolute(Location location) {
    return disk.absolute(location);
  }

  @Override
  public Location real(Location location) throws IOException {
    return call("real", () -> disk.real(location));
  }

  @Override
  public boolean isLocal() {
    return true;
  }

  @Override
  public void createFolder(Location folder) throws IOException {
    hook.around("createFolder", () -> Files.createDirectories(LocalStore.path(folder)));
  }

  @Override
  public void rename(Location from, Location to) throws IOException {
    hook.around("rename", () -> disk.rename(from, to));
  }

  @Override
  public void sync(Location folder) throws IOException {
    hook.around("sync", () -> {});
  }

  @Override
  public Closeable hold(Location file) throws IOException {
    Closeable hold = opening("hold", () -> disk.hold(file));
    return () -> closing("close", hold);
  }

  @Override
  public boolean isHeld(Location file) throws IOException {
    return call("isHeld", () -> disk.isHeld(file));
  }

  @Override
  public Set<Location> beingWritten(Set<Location> files) throws IOException {
    return call("beingWritten", Set::of);
  }

  @Override
  public Access access(Location location) throws IOException {
    return call("access", () -> disk.access(location));
  }

  @Override
  public void setAccess(Location location, Access access) throws IOException {
    hook.around("setAccess", () -> disk.setAccess(location, access));
  }
}
