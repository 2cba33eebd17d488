package dev.dovetail.engine;

import dev.dovetail.format.io.SourceFile;
import java.util.List;
import java.util.Map;

/**
 * What the rewrite of one group did. Its outputs are complete, durable and counted.
 *
 * @param merges one for each output shape, in the order of their first inputs
 * @param bytesByTier stored bytes of input chunks, by the rewriter that took them
 */
public record GroupResult(
    List<Merge> merges,
    List<SkippedFile> skipped,
    long inputRowGroups,
    Map<String, Long> bytesByTier) {

  /**
   * Outputs that hold exactly the rows of the inputs that are not deleted, in the same order unless
   * the group is reordered.
   */
  public record Merge(List<SourceFile> inputs, List<WrittenFile> outputs, long rowCount) {}

  public List<SourceFile> rewritten() {
    return merges.stream().flatMap(merge -> merge.inputs().stream()).toList();
  }

  public List<WrittenFile> written() {
    return merges.stream().flatMap(merge -> merge.outputs().stream()).toList();
  }
}
