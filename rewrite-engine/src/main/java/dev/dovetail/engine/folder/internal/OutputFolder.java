package dev.dovetail.engine.folder.internal;

import dev.dovetail.engine.FileGroup;
import dev.dovetail.engine.GroupResult;
import dev.dovetail.engine.InputPolicy;
import dev.dovetail.engine.SkippedFile;
import dev.dovetail.engine.WriteOptions;
import dev.dovetail.engine.folder.FolderListing;
import dev.dovetail.format.io.ByteRange;
import dev.dovetail.format.io.ByteSink;
import dev.dovetail.format.io.ByteSource;
import dev.dovetail.format.io.Location;
import dev.dovetail.format.io.SourceFile;
import dev.dovetail.format.io.Store;
import dev.dovetail.format.io.StoreEntry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** One folder of a run: its file groups, and the files that they leave in the staging area. */
public final class OutputFolder implements Destination {
  private final FolderListing.Folder input;
  private final Staging staging;
  private final Location path;

  /** What stands in the place of each input that starts a merge. */
  private final Map<SourceFile, List<Location>> written = new ConcurrentHashMap<>();

  private final Set<SourceFile> passedThrough = ConcurrentHashMap.newKeySet();
  private final Set<String> subfolders = new HashSet<>();

  private OutputFolder(FolderListing.Folder input, Staging staging) {
    this.input = input;
    this.staging = staging;
    this.path = staging.folder().resolve(input.relative());
  }

  public static List<OutputFolder> of(FolderListing listing, Staging staging) {
    Map<Location, OutputFolder> folders = new LinkedHashMap<>();
    for (FolderListing.Folder folder : listing.folders()) {
      OutputFolder output = new OutputFolder(folder, staging);
      folders.put(output.path, output);
    }
    for (Location path : folders.keySet()) {
      for (Location at = path; at != null && !at.equals(staging.folder()); at = at.parent()) {
        OutputFolder parent = folders.get(at.parent());
        if (parent != null) {
          parent.subfolders.add(at.fileName());
        }
      }
    }
    return List.copyOf(folders.values());
  }

  @Override
  public List<StoreEntry> inputs() {
    return input.files();
  }

  /** One group for each Spark bucket, and one for the files without. */
  @Override
  public List<FileGroup> groups(WriteOptions options, InputPolicy policy) {
    Map<String, List<SourceFile>> buckets = new LinkedHashMap<>();
    for (StoreEntry file : inputs()) {
      buckets
          .computeIfAbsent(FileNames.bucketSuffix(file.fileName()), unused -> new ArrayList<>())
          .add(file);
    }
    List<FileGroup> groups = new ArrayList<>();
    buckets.forEach(
        (suffix, files) ->
            groups.add(new FileGroup(files, options, policy, n -> firstPath(n, suffix))));
    return groups;
  }

  private Location firstPath(int n, String bucketSuffix) {
    String name = OutputNames.usual(n, bucketSuffix);
    return path.resolve(subfolders.contains(name) ? "0-" + name : name);
  }

  @Override
  public void add(GroupResult result) {
    for (GroupResult.Merge merge : result.merges()) {
      List<Location> outputs = merge.outputs().stream().map(Destination::locate).toList();
      outputs.forEach(staging::own);
      written.put(merge.inputs().get(0), outputs);
    }
    for (SkippedFile skipped : result.skipped()) {
      passedThrough.add(skipped.file());
    }
  }

  /**
   * Gives the outputs their final names, and copies the files that pass through. Without renames,
   * the outputs keep their first names.
   */
  public void complete() throws IOException {
    Set<String> taken = new HashSet<>(subfolders);
    if (!staging.canRename()) {
      written.values().forEach(outputs -> outputs.forEach(output -> taken.add(output.fileName())));
    }
    List<OutputNames.Slot> slots = new ArrayList<>();
    for (StoreEntry file : inputs()) {
      boolean copied = passedThrough.contains(file);
      int count = copied ? 1 : toRename(file).size();
      slots.addAll(Collections.nCopies(count, new OutputNames.Slot(file.fileName(), copied)));
    }
    Iterator<String> names = OutputNames.assign(slots, taken).iterator();
    Map<Location, Location> renames = new LinkedHashMap<>();
    Map<StoreEntry, Location> copies = new LinkedHashMap<>();
    for (StoreEntry file : inputs()) {
      if (passedThrough.contains(file)) {
        copies.put(file, path.resolve(names.next()));
      }
      for (Location output : toRename(file)) {
        renames.put(output, path.resolve(names.next()));
      }
    }
    renames.entrySet().removeIf(rename -> rename.getKey().equals(rename.getValue()));
    if (!renames.isEmpty()) {
      rename((Store.Renames) path.store(), renames);
    }
    for (Map.Entry<StoreEntry, Location> copy : copies.entrySet()) {
      copy(copy.getKey(), copy.getValue());
    }
  }

  private List<Location> toRename(SourceFile input) {
    return staging.canRename() ? written.getOrDefault(input, List.of()) : List.of();
  }

  /** Goes by way of hidden names, since one file's new name may be another's old one. */
  private void rename(Store.Renames store, Map<Location, Location> renames) throws IOException {
    for (Location from : renames.keySet()) {
      store.rename(from, hidden(from));
    }
    for (Map.Entry<Location, Location> rename : renames.entrySet()) {
      store.rename(hidden(rename.getKey()), rename.getValue());
    }
    store.sync(path);
  }

  private static Location hidden(Location file) {
    return file.resolveSibling("." + file.fileName());
  }

  private void copy(SourceFile file, Location target) throws IOException {
    try (ByteSource source = file.open();
        ByteSink sink = target.create()) {
      staging.own(target);
      sink.copy(source, new ByteRange(0, file.length()));
      sink.finish();
    }
  }
}
