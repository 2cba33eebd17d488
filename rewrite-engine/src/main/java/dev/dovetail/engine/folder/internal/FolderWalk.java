package dev.dovetail.engine.folder.internal;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.folder.FolderListing;
import dev.dovetail.format.io.ByteSource;
import dev.dovetail.format.io.LocalSourceFile;
import dev.dovetail.format.io.SourceFile;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One walk over the input paths. */
public final class FolderWalk {
  private static final int MAGIC_BYTES = 4;
  private static final Set<String> MAGICS = Set.of("PAR1", "PARE");

  private final boolean refusesTables;
  private final Set<Path> realRoots = new HashSet<>();
  private final Set<Path> realFilesGiven = new HashSet<>();
  private final Set<Path> visited = new HashSet<>();
  private final Deque<Path> openFolders = new ArrayDeque<>();
  private final TableLogs tables = new TableLogs();
  private final Map<Path, List<LocalSourceFile>> folders = new LinkedHashMap<>();
  private final List<CompactionResult.Skipped> skipped = new ArrayList<>();

  private FolderWalk(boolean refusesTables) {
    this.refusesTables = refusesTables;
  }

  public static FolderListing list(List<Path> paths, boolean refusesTables) throws IOException {
    FolderWalk walk = new FolderWalk(refusesTables);
    List<InputRoot> roots = InputRoot.of(walk.withoutHiddenSiblings(paths));
    for (InputRoot root : roots) {
      walk.realRoots.add(root.real());
    }
    for (InputRoot root : roots) {
      walk.root(root);
    }
    List<FolderListing.Folder> found = new ArrayList<>();
    for (Map.Entry<Path, List<LocalSourceFile>> folder : walk.folders.entrySet()) {
      found.add(new FolderListing.Folder(folder.getKey(), List.copyOf(folder.getValue())));
    }
    return new FolderListing(
        List.copyOf(found), List.copyOf(walk.skipped), Set.copyOf(walk.visited));
  }

  /** A hidden path counts if it is named on purpose, but not if a shell's {@code *} swept it up. */
  private List<Path> withoutHiddenSiblings(List<Path> paths) {
    Set<@Nullable Path> parentsOfVisible = new HashSet<>();
    for (Path path : paths) {
      if (!isHidden(path)) {
        parentsOfVisible.add(path.getParent());
      }
    }
    List<Path> kept = new ArrayList<>();
    for (Path path : paths) {
      if (isHidden(path) && parentsOfVisible.contains(path.getParent())) {
        skip(path, "hidden");
      } else {
        kept.add(path);
      }
    }
    return kept;
  }

  private static boolean isHidden(Path path) {
    return FileNames.isHidden(
        FileNames.of(path.toAbsolutePath().normalize()), Files.isDirectory(path));
  }

  private void root(InputRoot root) throws IOException {
    refuseTableAround(root.absolute());
    refuseTableAround(root.real());
    BasicFileAttributes attributes = Files.readAttributes(root.given(), BasicFileAttributes.class);
    if (attributes.isDirectory()) {
      folder(root.given(), root.real(), root.relative(), false);
    } else if (!visited.contains(root.real().getParent()) || isHidden(root.real())) {
      if (realFilesGiven.add(root.real())) {
        file(root.given(), attributes, root.relative());
      }
    }
  }

  private void folder(Path path, Path real, Path relative, boolean behindLink) throws IOException {
    if (behindLink ? realRoots.contains(real) : visited.contains(real)) {
      return;
    }
    visited.add(real);
    List<Path> entries = entries(path);
    if (refusesTables) {
      TableLogs.refuseAmong(path, entries);
    }
    openFolders.push(real);
    for (Path entry : entries) {
      entry(entry, real, relative, behindLink);
    }
    openFolders.pop();
  }

  private void entry(Path entry, Path realFolder, Path relative, boolean behindLink)
      throws IOException {
    Path name = Objects.requireNonNull(entry.getFileName());
    String text = name.toString();
    if (FileNames.isHidden(text, false) && FileNames.isHidden(text, Files.isDirectory(entry))) {
      return;
    }
    BasicFileAttributes attributes =
        Files.readAttributes(entry, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
    if (attributes.isSymbolicLink()) {
      link(entry, name, relative);
    } else if (attributes.isDirectory()) {
      folder(entry, realFolder.resolve(name), relative.resolve(name), behindLink);
    } else if (realFilesGiven.isEmpty() || !realFilesGiven.contains(realFolder.resolve(name))) {
      file(entry, attributes, relative);
    }
  }

  /** Links out of the inputs each count, since stores such as DVC link equal files to one copy. */
  private void link(Path link, Path name, Path relative) throws IOException {
    if (!Files.exists(link)) {
      skip(link, "a link that leads nowhere");
      return;
    }
    Path target = link.toRealPath();
    if (openFolders.stream().anyMatch(open -> open.startsWith(target))) {
      skip(link, "a link to a folder above it");
    } else if (isListedUnderItsOwnName(target)) {
      skip(link, "a link to " + target + ", which is an input itself");
    } else {
      refuseTableAround(target);
      BasicFileAttributes attributes = Files.readAttributes(link, BasicFileAttributes.class);
      if (attributes.isDirectory()) {
        folder(link, target, relative.resolve(name), true);
      } else {
        file(link, attributes, relative);
      }
    }
  }

  private boolean isListedUnderItsOwnName(Path real) {
    for (Path at = real; at != null; at = at.getParent()) {
      if (realRoots.contains(at)) {
        return true;
      }
      if (isHidden(at)) {
        return false;
      }
    }
    return false;
  }

  private void file(Path path, BasicFileAttributes attributes, Path relative) throws IOException {
    LocalSourceFile file = LocalSourceFile.of(path, attributes);
    if (!attributes.isRegularFile()) {
      skip(path, "not a regular file");
    } else if (file.length() == 0) {
      skip(path, "an empty file");
    } else if (FileNames.promisesData(FileNames.of(path)) || hasMagic(file)) {
      folders.computeIfAbsent(relative, unused -> new ArrayList<>()).add(file);
    } else {
      skip(path, "not a Parquet file");
    }
  }

  /** One end is enough, so that a cut-off file fails the run and is not passed over. */
  private static boolean hasMagic(SourceFile file) throws IOException {
    if (file.length() < MAGIC_BYTES) {
      return false;
    }
    byte[] magic = new byte[MAGIC_BYTES];
    try (ByteSource source = file.open()) {
      for (long position : new long[] {0, file.length() - MAGIC_BYTES}) {
        source.read(position, magic, 0, MAGIC_BYTES);
        if (MAGICS.contains(new String(magic, StandardCharsets.ISO_8859_1))) {
          return true;
        }
      }
    }
    return false;
  }

  /** A folder's entries, in the order of their names' bytes. */
  static List<Path> entries(Path folder) throws IOException {
    List<Path> entries = new ArrayList<>();
    try (DirectoryStream<Path> stream = Files.newDirectoryStream(folder)) {
      for (Path entry : stream) {
        entries.add(entry);
      }
    } catch (DirectoryIteratorException e) {
      throw e.getCause();
    }
    Collections.sort(entries);
    return entries;
  }

  private void refuseTableAround(Path path) throws IOException {
    if (refusesTables) {
      tables.refuseAround(path);
    }
  }

  private void skip(Path path, String reason) {
    skipped.add(new CompactionResult.Skipped(path.toString(), reason));
  }
}
