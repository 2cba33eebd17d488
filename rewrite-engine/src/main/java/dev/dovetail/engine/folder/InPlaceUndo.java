package dev.dovetail.engine.folder;

import dev.dovetail.engine.folder.internal.inplace.Tree;
import dev.dovetail.engine.folder.internal.inplace.Undo;
import dev.dovetail.format.io.Location;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * Takes back the last in-place compaction under a folder: the originals return, and the files that
 * replaced them are removed. Files that were added since stay. Each call goes one run further back.
 */
public final class InPlaceUndo {
  private final Location folder;

  /** What an undo did, or would do. */
  public record Result(
      long folders,
      long restoredFiles,
      long restoredBytes,
      long removedFiles,
      List<String> warnings) {}

  private InPlaceUndo(Location folder) {
    this.folder = folder;
  }

  public static InPlaceUndo of(Path folder) {
    return of(Location.of(folder));
  }

  public static InPlaceUndo of(Location folder) {
    return new InPlaceUndo(folder);
  }

  /** Checks that the run can be undone, and changes nothing. */
  public Result estimate() throws IOException {
    return new Undo(Tree.of(folder)).estimate();
  }

  /**
   * Restores the originals of every folder, or of none.
   *
   * @throws UnfinishedSwapException if it stopped part of the way; call it again
   */
  public Result execute() throws IOException {
    return new Undo(Tree.of(folder)).execute();
  }
}
