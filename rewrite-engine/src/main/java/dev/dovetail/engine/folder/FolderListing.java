package dev.dovetail.engine.folder;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.folder.internal.FolderWalk;
import dev.dovetail.format.io.Location;
import dev.dovetail.format.io.StoreEntry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * The data files under some paths, as a query engine would find them. No footer is read.
 *
 * @param folders each folder that holds data files, in the order in which they were found
 * @param skipped what is neither hidden nor a data file, with the reason
 * @param visited the real locations of all folders that were listed
 * @param hidden the hidden entries that say something about the data files
 */
public record FolderListing(
    List<Folder> folders,
    List<CompactionResult.Skipped> skipped,
    Set<Location> visited,
    List<StoreEntry> hidden) {

  /**
   * The files that share a relative folder: by input path, and by name within each.
   *
   * @param relative names with slashes between them; empty for the top folder
   */
  public record Folder(String relative, List<StoreEntry> files) {}

  /**
   * Lists files that are plain data.
   *
   * @throws IllegalArgumentException if a path is missing, or lies in or holds a table with a log
   */
  public static FolderListing of(List<Location> paths) throws IOException {
    return FolderWalk.list(paths, FolderWalk.Purpose.COPY);
  }

  /** Also lists the folders of tables, whose files may hold deleted rows. */
  public static FolderListing ofAnyFolder(List<Location> paths) throws IOException {
    return FolderWalk.list(paths, FolderWalk.Purpose.LOOK);
  }

  public List<StoreEntry> files() {
    List<StoreEntry> files = new ArrayList<>();
    for (Folder folder : folders) {
      files.addAll(folder.files());
    }
    return files;
  }

  public long bytes() {
    long bytes = 0;
    for (StoreEntry file : files()) {
      bytes += file.length();
    }
    return bytes;
  }
}
