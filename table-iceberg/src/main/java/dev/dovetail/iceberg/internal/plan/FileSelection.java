package dev.dovetail.iceberg.internal.plan;

import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.apache.iceberg.FileScanTask;

/** A strategy's choice of the files to rewrite, and of those to rewrite together. */
public interface FileSelection {
  /** Makes a strategy's selection, which may build on the choice by size and deletes. */
  @FunctionalInterface
  interface Factory {
    FileSelection create(BinPacking bySize, RewriteOptions options);
  }

  /**
   * Picks among the files of one partition, or among all those of older partition specs.
   *
   * @param files oldest first
   * @param why hears for each file the reason why it is in a group, or in none
   */
  List<List<FileScanTask>> groups(List<FileScanTask> files, BiConsumer<FileScanTask, String> why);

  /** The options that it takes besides those of every strategy. */
  default Set<String> optionKeys() {
    return Set.of();
  }

  /** The ids of the fields whose metrics it needs on the files. */
  default Set<Integer> measuredFields() {
    return Set.of();
  }

  /** Whether its groups are worth committing even if their sizes do not improve. */
  default boolean alwaysGains() {
    return false;
  }

  /** Whether it has to see files that have a {@link ColdMark} together with the others. */
  default boolean mixesColdFiles() {
    return false;
  }
}
