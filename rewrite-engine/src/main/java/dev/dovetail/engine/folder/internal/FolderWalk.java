package dev.dovetail.engine.folder.internal;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.folder.FolderListing;
import dev.dovetail.format.io.ByteSource;
import dev.dovetail.format.io.Location;
import dev.dovetail.format.io.SourceFile;
import dev.dovetail.format.io.StoreEntry;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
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
  private static final int MOST_LISTINGS = 5;

  /** What the files are listed for. */
  public enum Purpose {
    /** Anything may be looked at. */
    LOOK,
    /** Tables with a log are refused. */
    COPY,
    /** So they are here. Links and their targets are left out, and no file is opened yet. */
    REPLACE
  }

  private final Purpose purpose;
  private final Set<Location> realRoots = new HashSet<>();
  private final Set<Location> realFilesGiven = new HashSet<>();
  private final Set<Location> visited = new HashSet<>();
  private final Set<Location> linkedTo = new HashSet<>();
  private final Deque<Location> openFolders = new ArrayDeque<>();
  private final TableLogs tables = new TableLogs();
  private final Map<Location, CommitMarkers> markersBesideFiles = new HashMap<>();
  private final Map<String, List<StoreEntry>> folders = new LinkedHashMap<>();
  private final List<StoreEntry> hidden = new ArrayList<>();
  private final List<CompactionResult.Skipped> skipped = new ArrayList<>();

  private FolderWalk(Purpose purpose) {
    this.purpose = purpose;
  }

  public static FolderListing list(List<Location> paths, Purpose purpose) throws IOException {
    FolderWalk walk = new FolderWalk(purpose);
    List<InputRoot> roots = InputRoot.of(walk.withoutHiddenSiblings(paths));
    for (InputRoot root : roots) {
      walk.realRoots.add(root.real());
    }
    for (InputRoot root : roots) {
      walk.root(root);
    }
    List<FolderListing.Folder> found = walk.found();
    return new FolderListing(
        found, List.copyOf(walk.skipped), Set.copyOf(walk.visited), List.copyOf(walk.hidden));
  }

  private List<FolderListing.Folder> found() {
    List<FolderListing.Folder> found = new ArrayList<>();
    for (Map.Entry<String, List<StoreEntry>> folder : folders.entrySet()) {
      List<StoreEntry> files = new ArrayList<>();
      for (StoreEntry file : folder.getValue()) {
        if (linkedTo.contains(file.location())) {
          skip(file.location(), "a link leads to it");
        } else {
          files.add(file);
        }
      }
      found.add(new FolderListing.Folder(folder.getKey(), List.copyOf(files)));
    }
    return List.copyOf(found);
  }

  /** A hidden path counts if it is named on purpose, but not if a shell's {@code *} swept it up. */
  private List<StoreEntry> withoutHiddenSiblings(List<Location> paths) throws IOException {
    List<StoreEntry> entries = new ArrayList<>();
    Set<@Nullable Location> parentsOfVisible = new HashSet<>();
    for (Location path : paths) {
      StoreEntry entry = path.status();
      if (entry == null || entry.kind() == StoreEntry.Kind.LINK) {
        throw new IllegalArgumentException(path + ": no such file or folder");
      }
      entries.add(entry);
      if (!isHidden(entry)) {
        parentsOfVisible.add(path.parent());
      }
    }
    List<StoreEntry> kept = new ArrayList<>();
    for (StoreEntry entry : entries) {
      if (isHidden(entry) && parentsOfVisible.contains(entry.location().parent())) {
        skip(entry.location(), "hidden");
      } else {
        kept.add(entry);
      }
    }
    return kept;
  }

  private static boolean isHidden(StoreEntry entry) {
    return FileNames.isHidden(entry.location().absolute().fileName(), entry.isFolder());
  }

  private void root(InputRoot root) throws IOException {
    refuseTableAround(root.given().location().absolute());
    refuseTableAround(root.real());
    if (root.given().isFolder()) {
      folder(root.given().location(), root.real(), root.relative(), false);
    } else if (!visited.contains(root.real().parent())
        || FileNames.isHidden(root.real().fileName(), false)) {
      if (realFilesGiven.add(root.real())
          && counts(root.given(), root.given().location().absolute())
          && counts(root.given(), root.real())) {
        file(root.given(), root.relative());
      }
    }
  }

  private void folder(Location path, Location real, String relative, boolean behindLink)
      throws IOException {
    if (behindLink ? realRoots.contains(real) : visited.contains(real)) {
      return;
    }
    visited.add(real);
    List<StoreEntry> entries = listBetweenCommits(path);
    if (purpose != Purpose.LOOK) {
      TableLogs.refuseAmong(path, entries);
    }
    CommitMarkers markers = CommitMarkers.among(entries);
    hidden.addAll(markers.ofRunningJobs());
    openFolders.push(real);
    for (StoreEntry entry : entries) {
      String dead = entry.isFolder() ? null : markers.whyDead(entry.fileName());
      if (dead == null || FileNames.isHidden(entry.fileName(), false)) {
        entry(entry, real, relative, behindLink);
      } else {
        skip(entry.location(), dead);
      }
    }
    openFolders.pop();
  }

  private static List<StoreEntry> listBetweenCommits(Location folder) throws IOException {
    for (int i = 0; i < MOST_LISTINGS; i++) {
      List<StoreEntry> entries = folder.list(name -> !FileNames.isChecksum(name));
      if (!CommitMarkers.changedDuring(folder, entries)) {
        return entries;
      }
    }
    throw new IOException(folder + ": Databricks jobs keep changing the folder; run it again");
  }

  /** Skips a file that was not found by listing its folder, if the markers at a place say so. */
  private boolean counts(StoreEntry file, Location place) throws IOException {
    Location folder = Objects.requireNonNull(place.parent());
    CommitMarkers markers = markersBesideFiles.get(folder);
    if (markers == null) {
      try {
        markers = CommitMarkers.in(folder);
      } catch (AccessDeniedException e) {
        // Users may be given single files. Only a name from Databricks is cause for doubt.
        if (CommitMarkers.namesJob(place.fileName())) {
          throw e;
        }
        return true;
      }
      markersBesideFiles.put(folder, markers);
    }
    String dead = markers.whyDead(place.fileName());
    if (dead != null) {
      skip(file.location(), dead);
    }
    return dead == null;
  }

  private void entry(StoreEntry entry, Location realFolder, String relative, boolean behindLink)
      throws IOException {
    String name = entry.fileName();
    boolean isLink = entry.kind() == StoreEntry.Kind.LINK;
    if (FileNames.isHidden(name, false)
        && FileNames.isHidden(name, isLink ? entry.location().isFolder() : entry.isFolder())) {
      if (FileNames.describesData(name)) {
        hidden.add(entry);
      }
    } else if (isLink) {
      link(entry.location(), relative);
    } else if (entry.isFolder()) {
      folder(entry.location(), realFolder.resolve(name), Location.join(relative, name), behindLink);
    } else if (realFilesGiven.isEmpty() || !realFilesGiven.contains(realFolder.resolve(name))) {
      file(entry, relative);
    }
  }

  /** Links out of the inputs each count, since stores such as DVC link equal files to one copy. */
  private void link(Location link, String relative) throws IOException {
    StoreEntry entry = link.status();
    if (entry == null || entry.kind() == StoreEntry.Kind.LINK) {
      skip(link, "a link that leads nowhere");
      return;
    }
    Location target = link.real();
    if (purpose == Purpose.REPLACE) {
      linkedTo.add(target);
      skip(link, "a link, which is not followed in place");
    } else if (openFolders.stream().anyMatch(open -> open.isWithin(target))) {
      skip(link, "a link to a folder above it");
    } else if (isListedUnderItsOwnName(target, entry.isFolder())) {
      skip(link, "a link to " + target + ", which is an input itself");
    } else {
      refuseTableAround(target);
      if (entry.isFolder()) {
        folder(link, target, Location.join(relative, link.fileName()), true);
      } else if (counts(entry, target)) {
        file(entry, relative);
      }
    }
  }

  private boolean isListedUnderItsOwnName(Location real, boolean isFolder) {
    for (Location at = real; at != null; at = at.parent()) {
      if (realRoots.contains(at)) {
        return true;
      }
      if (FileNames.isHidden(at.fileName(), isFolder || !at.equals(real))) {
        return false;
      }
    }
    return false;
  }

  private void file(StoreEntry file, String relative) throws IOException {
    if (file.kind() != StoreEntry.Kind.FILE) {
      skip(file.location(), "not a regular file");
    } else if (file.length() == 0) {
      skip(file.location(), "an empty file");
    } else if (purpose == Purpose.REPLACE
        || FileNames.promisesData(file.fileName())
        || hasMagic(file)) {
      folders.computeIfAbsent(relative, unused -> new ArrayList<>()).add(file);
    } else {
      skip(file.location(), "not a Parquet file");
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

  private void refuseTableAround(Location path) throws IOException {
    if (purpose != Purpose.LOOK) {
      tables.refuseAround(path);
    }
  }

  private void skip(Location path, String reason) {
    skipped.add(new CompactionResult.Skipped(path.name(), reason));
  }
}
