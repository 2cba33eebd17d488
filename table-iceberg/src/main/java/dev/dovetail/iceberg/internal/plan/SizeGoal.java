package dev.dovetail.iceberg.internal.plan;

import java.io.Serializable;
import java.util.List;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;

/**
 * What files should be like: of a size within a range, in the output's partition spec, and free of
 * deletes. A rewrite is kept only if it brings the table closer to that, so repeated runs end.
 *
 * @param rewriteAll whether every rewrite is kept, as one that only changes the codec must be
 */
public record SizeGoal(long least, long most, int specId, boolean rewriteAll)
    implements Serializable {
  /** Whether outputs of these sizes are better than the inputs. */
  public boolean isImprovedBy(List<FileScanTask> inputs, List<Long> after) {
    if (gainsAtAnySize(inputs)) {
      return true;
    }
    List<Long> before = sizes(inputs);
    long change = excessBytes(after) - excessBytes(before);
    return (change < 0 && (after.size() > before.size() || excessBytes(after) == 0))
        || (change <= 0 && smallFiles(after) < smallFiles(before));
  }

  /** False where the manifests already show that a rewrite is not worth starting. */
  public boolean mayBeImproved(List<FileScanTask> inputs) {
    List<Long> sizes = sizes(inputs);
    return gainsAtAnySize(inputs)
        || excessBytes(sizes) > 0
        || (sizes.size() > 1 && smallFiles(sizes) > 0);
  }

  private boolean gainsAtAnySize(List<FileScanTask> inputs) {
    return inputs.stream()
        .anyMatch(task -> rewriteAll || task.file().specId() != specId || hasDeletes(task));
  }

  /**
   * A file that was rewritten at its starting sequence number still meets that snapshot's position
   * deletes. They were committed before it, so none of them names it.
   */
  private static boolean hasDeletes(FileScanTask task) {
    Long added = task.file().fileSequenceNumber();
    return task.deletes().stream()
        .anyMatch(
            delete ->
                delete.content() == FileContent.EQUALITY_DELETES
                    || added == null
                    || delete.fileSequenceNumber() == null
                    || delete.fileSequenceNumber() >= added);
  }

  private static List<Long> sizes(List<FileScanTask> inputs) {
    return inputs.stream().map(task -> task.file().fileSizeInBytes()).toList();
  }

  private long excessBytes(List<Long> sizes) {
    return sizes.stream().mapToLong(size -> Math.max(0, size - most)).sum();
  }

  private long smallFiles(List<Long> sizes) {
    return sizes.stream().filter(size -> size < least).count();
  }
}
