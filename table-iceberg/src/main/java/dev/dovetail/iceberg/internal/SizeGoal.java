package dev.dovetail.iceberg.internal;

import java.io.Serializable;
import java.util.List;

/**
 * The sizes that files should have. A rewrite is kept only if it brings the table closer to them,
 * so repeated runs come to an end.
 *
 * @param rewriteAll whether every rewrite is kept, as one that only changes the codec must be
 */
public record SizeGoal(long least, long most, boolean rewriteAll) implements Serializable {
  boolean isImprovedBy(List<Long> before, List<Long> after) {
    if (rewriteAll) {
      return !before.isEmpty();
    }
    long change = excessBytes(after) - excessBytes(before);
    return (change < 0 && (after.size() > before.size() || excessBytes(after) == 0))
        || (change <= 0 && smallFiles(after) < smallFiles(before));
  }

  private long excessBytes(List<Long> sizes) {
    return sizes.stream().mapToLong(size -> Math.max(0, size - most)).sum();
  }

  private long smallFiles(List<Long> sizes) {
    return sizes.stream().filter(size -> size < least).count();
  }
}
