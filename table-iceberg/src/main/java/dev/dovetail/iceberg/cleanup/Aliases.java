package dev.dovetail.iceberg.cleanup;

import dev.dovetail.iceberg.internal.store.FileAddress;
import dev.dovetail.iceberg.internal.store.StoredFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Tells whether a file that no metadata names may still be a live one, under another spelling. */
final class Aliases {
  /** How a file is related to the live ones. */
  sealed interface Verdict {}

  /** It is one of them. */
  record Live() implements Verdict {}

  /** A live file has its path, on what may or may not be another store. */
  record OtherStore(String live) implements Verdict {}

  /** A live file has its name and size, as it would behind a mount, or after a move. */
  record Namesake(String live) implements Verdict {}

  record Unrelated() implements Verdict {}

  private record NameAndSize(String name, long bytes) {}

  private final ReachableFiles live;
  private final StoredFiles store;
  private final UnaryOperator<FileAddress> respell;
  private final Map<String, List<String>> byPath = new HashMap<>();
  private final Map<NameAndSize, String> byName = new HashMap<>();
  private final Map<NameAndSize, String> notOnDisk = new HashMap<>();
  private @Nullable Set<Object> onDisk;

  /** {@code respell} replaces schemes and authorities by those that are known to equal them. */
  Aliases(ReachableFiles live, StoredFiles store, UnaryOperator<FileAddress> respell) {
    this.live = live;
    this.store = store;
    this.respell = respell;
    for (TableFile file : live.all()) {
      FileAddress address = FileAddress.of(file.location());
      byPath.computeIfAbsent(address.path(), path -> new ArrayList<>(1)).add(file.location());
      byName.put(new NameAndSize(address.name(), file.bytes()), file.location());
    }
  }

  Verdict of(String location, long bytes) throws IOException {
    if (live.contains(location)) {
      return new Live();
    }
    FileAddress address = respell.apply(FileAddress.of(location));
    Optional<Path> local = store.localPath(location);
    List<String> samePath = byPath.getOrDefault(address.path(), List.of());
    for (String other : samePath) {
      FileAddress spelled = respell.apply(FileAddress.of(other));
      if (local.isPresent() ? spelled.mayBeLocal() : spelled.mayShareStoreWith(address)) {
        return new Live();
      }
    }
    if (!samePath.isEmpty()) {
      return new OtherStore(samePath.get(0));
    }
    // The disk itself says which paths are one file, through links and mounts of any kind.
    if (local.isPresent() && liveOnDisk().contains(identity(local.get()))) {
      return new Live();
    }
    Map<NameAndSize, String> doubtful = local.isPresent() ? notOnDisk : byName;
    String namesake =
        doubtful.getOrDefault(
            new NameAndSize(address.name(), bytes),
            doubtful.get(new NameAndSize(address.name(), TableFile.UNKNOWN_SIZE)));
    return namesake == null ? new Unrelated() : new Namesake(namesake);
  }

  private Set<Object> liveOnDisk() throws IOException {
    if (onDisk == null) {
      onDisk = new HashSet<>();
      for (TableFile file : live.all()) {
        FileAddress address = FileAddress.of(file.location());
        Object identity = address.mayBeLocal() ? identity(Path.of(address.path())) : null;
        if (identity != null) {
          onDisk.add(identity);
        } else {
          notOnDisk.put(new NameAndSize(address.name(), file.bytes()), file.location());
        }
      }
    }
    return onDisk;
  }

  private static @Nullable Object identity(Path file) throws IOException {
    try {
      Object key = Files.readAttributes(file, BasicFileAttributes.class).fileKey();
      return key != null ? key : file.toRealPath();
    } catch (NoSuchFileException e) {
      return null;
    }
  }
}
