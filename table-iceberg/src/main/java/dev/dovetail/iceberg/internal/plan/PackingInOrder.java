package dev.dovetail.iceberg.internal.plan;

import dev.dovetail.iceberg.internal.sort.TableOrder;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.TableMetadata;

/** Bin-packs a sorted table's files in the order of their bounds, so that new files stay narrow. */
record PackingInOrder(BinPacking bySize, TableOrder order) implements FileSelection {
  static FileSelection.Factory of(TableMetadata table) {
    try {
      TableOrder order = SortRequest.ownOrder(table);
      // The files of a curve are in its order by their names.
      return (bySize, options) -> order.isCurve() ? bySize : new PackingInOrder(bySize, order);
    } catch (IllegalArgumentException noUsableOrder) {
      return (bySize, options) -> bySize;
    }
  }

  @Override
  public List<List<FileScanTask>> groups(
      List<FileScanTask> files, BiConsumer<FileScanTask, String> why) {
    return bySize.groups(order.byBounds(files), why);
  }

  @Override
  public Set<Integer> measuredFields() {
    return order.fieldIds();
  }
}
