package dev.dovetail.engine.folder;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.folder.internal.FolderWalk;
import dev.dovetail.format.io.LocalSourceFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * The data files under some paths, as a query engine would find them. No footer is read.
 *
 * @param folders each folder that holds data files, in the order in which they were found
 * @param skipped what is neither hidden nor a data file, with the reason
 * @param visited the real paths of all folders that were listed
 */
public record FolderListing(
    List<Folder> folders, List<CompactionResult.Skipped> skipped, Set<Path> visited) {

  /**
   * The files that share a relative folder: by input path, and by name within each.
   *
   * @param relative empty for the top folder
   */
  public record Folder(Path relative, List<LocalSourceFile> files) {}

  /**
   * Lists files that are plain data.
   *
   * @throws IllegalArgumentException if a path is missing, or lies in or holds a table with a log
   */
  public static FolderListing of(List<Path> paths) throws IOException {
    return FolderWalk.list(paths, true);
  }

  /** Also lists the folders of tables, whose files may hold deleted rows. */
  public static FolderListing ofAnyFolder(List<Path> paths) throws IOException {
    return FolderWalk.list(paths, false);
  }

  public List<LocalSourceFile> files() {
    List<LocalSourceFile> files = new ArrayList<>();
    for (Folder folder : folders) {
      files.addAll(folder.files());
    }
    return files;
  }
}
