package dev.dovetail.iceberg.internal.sort;

import dev.dovetail.engine.Reordering;
import dev.dovetail.iceberg.IcebergTransforms;
import java.io.Serializable;

/**
 * How a run sorts its groups.
 *
 * @param sortOrderId of the table's sort order that equals the order, or 0 if none does
 */
public record Sorting(TableOrder order, int sortOrderId) implements Serializable {
  public Reordering reordering() {
    return Reordering.by(order.byIds(), new IcebergTransforms());
  }
}
