package dev.dovetail.iceberg.internal.sort;

import java.util.Set;
import org.apache.iceberg.SortOrder;

/**
 * What a sort leaves alone. Sizes are in bytes.
 *
 * @param least a smaller file is too small
 * @param most a larger file is too large
 * @param minInputFiles how many small files are worth merging
 * @param maxDepth how many sorted runs may overlap
 * @param maxFiles how many files one compaction may rewrite
 * @param claimedBy ids of the table's sort orders whose files are in the wanted order too
 */
public record ClusteringRules(
    TableOrder order,
    long target,
    long least,
    long most,
    int minInputFiles,
    int maxDepth,
    int maxFiles,
    Set<Integer> claimedBy) {

  /** Whether a file says that it is in this order. */
  boolean claims(PlacedFile file) {
    Integer id = file.task().file().sortOrderId();
    return id != null && claimedBy.contains(id);
  }

  boolean isInAnotherOrder(PlacedFile file) {
    RunMark mark = file.mark();
    Integer id = file.task().file().sortOrderId();
    return mark != null
        ? mark.order() != order.checksum() && !claims(file)
        : id != null && id != SortOrder.unsorted().orderId() && !claims(file);
  }

  /** Such a file is as well sized as another sort would make it. */
  boolean wasSortedForTarget(PlacedFile file) {
    return file.mark() != null && file.mark().sizes() == RunMark.sizes(least, most);
  }

  boolean isSmall(PlacedFile file) {
    return file.bytes() < least;
  }
}
