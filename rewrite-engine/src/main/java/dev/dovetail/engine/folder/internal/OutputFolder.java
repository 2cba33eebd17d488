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
import dev.dovetail.format.io.LocalSourceFile;
import dev.dovetail.format.io.LocalTargetFile;
import dev.dovetail.format.io.SourceFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** One folder of a run: its file groups, and the files that they leave in the staging area. */
public final class OutputFolder {
  private final FolderListing.Folder input;
  private final Path path;

  /** What stands in the place of each input that starts a merge. */
  private final Map<SourceFile, List<Path>> written = new ConcurrentHashMap<>();

  private final Set<SourceFile> passedThrough = ConcurrentHashMap.newKeySet();
  private final Set<String> subfolders = new HashSet<>();

  private OutputFolder(FolderListing.Folder input, Path staging) {
    this.input = input;
    this.path = staging.resolve(input.relative());
  }

  public static List<OutputFolder> of(FolderListing listing, Path staging) {
    Map<Path, OutputFolder> folders = new LinkedHashMap<>();
    for (FolderListing.Folder folder : listing.folders()) {
      OutputFolder output = new OutputFolder(folder, staging);
      folders.put(output.path, output);
    }
    for (Path path : folders.keySet()) {
      for (Path at = path; at != null && !at.equals(staging); at = at.getParent()) {
        OutputFolder parent = folders.get(at.getParent());
        if (parent != null) {
          parent.subfolders.add(FileNames.of(at));
        }
      }
    }
    return List.copyOf(folders.values());
  }

  public List<LocalSourceFile> inputs() {
    return input.files();
  }

  /** One group for each Spark bucket, and one for the files without. */
  public List<FileGroup> groups(WriteOptions options, InputPolicy policy) {
    Map<String, List<SourceFile>> buckets = new LinkedHashMap<>();
    for (LocalSourceFile file : inputs()) {
      buckets
          .computeIfAbsent(
              FileNames.bucketSuffix(FileNames.of(file.path())), unused -> new ArrayList<>())
          .add(file);
    }
    List<FileGroup> groups = new ArrayList<>();
    buckets.forEach(
        (suffix, files) ->
            groups.add(
                new FileGroup(
                    files, options, policy, n -> new LocalTargetFile(firstPath(n, suffix)))));
    return groups;
  }

  private Path firstPath(int n, String bucketSuffix) {
    String name = OutputNames.usual(n, bucketSuffix);
    return path.resolve(subfolders.contains(name) ? "_" + name : name);
  }

  /** Notes what one of the groups left. Groups may do so at the same time. */
  public void add(GroupResult result) {
    for (GroupResult.Merge merge : result.merges()) {
      written.put(merge.inputs().get(0), paths(merge));
    }
    for (SkippedFile skipped : result.skipped()) {
      passedThrough.add(skipped.file());
    }
  }

  public static List<Path> paths(GroupResult.Merge merge) {
    return merge.outputs().stream()
        .map(output -> ((LocalTargetFile) output.file()).path())
        .toList();
  }

  /** Gives the outputs their final names, and copies the files that pass through. */
  public void complete() throws IOException {
    List<OutputNames.Slot> slots = new ArrayList<>();
    for (LocalSourceFile file : inputs()) {
      boolean copied = passedThrough.contains(file);
      int count = copied ? 1 : outputsOf(file).size();
      slots.addAll(
          Collections.nCopies(count, new OutputNames.Slot(FileNames.of(file.path()), copied)));
    }
    Iterator<String> names = OutputNames.assign(slots, subfolders).iterator();
    Map<Path, Path> renames = new LinkedHashMap<>();
    Map<LocalSourceFile, Path> copies = new LinkedHashMap<>();
    for (LocalSourceFile file : inputs()) {
      if (passedThrough.contains(file)) {
        copies.put(file, target(file.path(), names.next()));
      }
      for (Path output : outputsOf(file)) {
        renames.put(output, path.resolve(names.next()));
      }
    }
    renames.entrySet().removeIf(rename -> rename.getKey().equals(rename.getValue()));
    rename(renames);
    for (Map.Entry<LocalSourceFile, Path> copy : copies.entrySet()) {
      copy(copy.getKey(), copy.getValue());
    }
  }

  private List<Path> outputsOf(SourceFile file) {
    return written.getOrDefault(file, List.of());
  }

  /** A name that stays is taken from the path, whose bytes survive in any locale. */
  private Path target(Path file, String name) {
    return name.equals(FileNames.of(file))
        ? path.resolve(Objects.requireNonNull(file.getFileName()))
        : path.resolve(name);
  }

  /** Goes by way of hidden names, since one file's new name may be another's old one. */
  private void rename(Map<Path, Path> renames) throws IOException {
    if (renames.isEmpty()) {
      return;
    }
    for (Path from : renames.keySet()) {
      Files.move(from, hidden(from));
    }
    for (Map.Entry<Path, Path> rename : renames.entrySet()) {
      Files.move(hidden(rename.getKey()), rename.getValue());
    }
    LocalTargetFile.syncFolder(path);
  }

  private static Path hidden(Path file) {
    return file.resolveSibling("." + FileNames.of(file));
  }

  private static void copy(SourceFile file, Path target) throws IOException {
    try (ByteSource source = file.open();
        ByteSink sink = new LocalTargetFile(target).create()) {
      sink.copy(source, new ByteRange(0, file.length()));
      sink.finish();
    }
  }
}
