package dev.dovetail.verify;

import dev.dovetail.engine.CompactionResult;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How two sets of files compare.
 *
 * @param skipped files on either side that are not data
 */
public record Comparison(List<Folder> folders, List<CompactionResult.Skipped> skipped) {
  /**
   * The outcome for one relative folder.
   *
   * @param difference null if both sides hold the same rows
   * @param identicalFiles files whose rows cannot be read, but of which B has an exact copy
   */
  public record Folder(
      String relative,
      long rowsInA,
      long rowsInB,
      boolean sameOrder,
      @Nullable Difference difference,
      List<String> identicalFiles) {}

  public boolean sameRows() {
    return folders.stream().allMatch(folder -> folder.difference() == null);
  }

  public boolean sameOrder() {
    return folders.stream().allMatch(Folder::sameOrder);
  }
}
