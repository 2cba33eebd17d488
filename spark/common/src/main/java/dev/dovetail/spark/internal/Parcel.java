package dev.dovetail.spark.internal;

import dev.dovetail.engine.SpillFolder;
import dev.dovetail.iceberg.internal.rewrite.GroupShuffle;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.StructLike;

/**
 * Some bytes of a fragment, few enough to be one record of Spark's shuffle.
 *
 * @param source orders the fragments as their rows were ordered, and tells them apart
 */
record Parcel(long source, int destination, StructLike partition, long offset, byte[] bytes)
    implements Serializable {
  private static final int MOST_BYTES = 1 << 20;

  /** Reads each parcel only when it is asked for. */
  static Stream<Parcel> of(int slice, List<GroupShuffle.Fragment> fragments) throws IOException {
    List<Supplier<Parcel>> parcels = new ArrayList<>();
    long next = (long) slice << Integer.SIZE;
    for (GroupShuffle.Fragment fragment : fragments) {
      long source = next++;
      long length = Files.size(fragment.file());
      for (long at = 0; at < length; at += MOST_BYTES) {
        long offset = at;
        parcels.add(
            () -> read(source, fragment, offset, (int) Math.min(MOST_BYTES, length - offset)));
      }
    }
    return parcels.stream().map(Supplier::get);
  }

  private static Parcel read(long source, GroupShuffle.Fragment fragment, long offset, int length) {
    byte[] bytes = new byte[length];
    try (RandomAccessFile file = new RandomAccessFile(fragment.file().toFile(), "r")) {
      file.seek(offset);
      file.readFully(bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Parcel(source, fragment.destination(), fragment.partition(), offset, bytes);
  }

  /** Puts fragments together again, from parcels in any order. */
  static final class Inbox {
    private final SpillFolder folder;
    private final Map<Long, GroupShuffle.Fragment> fragments = new TreeMap<>();
    private long bytes;

    Inbox(SpillFolder folder) {
      this.folder = folder;
    }

    void add(Parcel parcel) throws IOException {
      GroupShuffle.Fragment fragment = fragments.get(parcel.source);
      if (fragment == null) {
        fragment =
            new GroupShuffle.Fragment(parcel.destination, parcel.partition, folder.newPath());
        fragments.put(parcel.source, fragment);
      }
      try (RandomAccessFile file = new RandomAccessFile(fragment.file().toFile(), "rw")) {
        file.seek(parcel.offset);
        file.write(parcel.bytes);
      }
      bytes += parcel.bytes.length;
    }

    long bytes() {
      return bytes;
    }

    List<GroupShuffle.Fragment> fragments() {
      return List.copyOf(fragments.values());
    }
  }
}
