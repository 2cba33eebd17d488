package dev.dovetail.engine.internal;

import java.io.IOException;
import java.util.List;

/** Decides the rows of each output row group, in order, and learns from how they turn out. */
interface Cutter {
  boolean hasNext() throws IOException;

  /**
   * Cuts the next row group. There must be one.
   *
   * @param fileSize the expected size of the open file, once the row groups before are placed
   * @param memory the most that the row group's input and output may take together
   */
  RowGroupCut next(long fileSize, long memory) throws IOException;

  /** Takes note of what a row group came to. */
  void learn(RowGroupCut cut, long actualSize);

  /** Takes note of how far a merged row group was from the most that readers can decode. */
  default void learnLoad(RowGroupCut cut, double load) {}

  /** Keeps the next row group to a number of rows. */
  void limitNextRows(long rows);

  /** Takes back the last row groups, to cut them again. */
  void takeBack(List<RowGroupCut> cuts);

  /** Gives back the handles of inputs that were cut into but not finished. */
  default void close() throws IOException {}
}
