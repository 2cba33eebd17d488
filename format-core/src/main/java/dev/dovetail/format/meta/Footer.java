package dev.dovetail.format.meta;

import dev.dovetail.format.schema.Schema;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A file's footer. What it says is only a claim: see {@code WriterTrust}.
 *
 * @param keyValues in the file's order; a key may have a null value
 * @param columnOrders one for each column
 */
public record Footer(
    Schema schema,
    List<RowGroup> rowGroups,
    Map<String, @Nullable String> keyValues,
    @Nullable String createdBy,
    List<ColumnOrder> columnOrders) {

  /** The order under which a column's bounds were written. */
  public enum ColumnOrder {
    TYPE_DEFINED,
    IEEE_754_TOTAL,
    UNSTATED,
    UNKNOWN
  }

  /** The sum over the row groups; the footer's own total is wrong in some files. */
  public long rowCount() {
    long rows = 0;
    for (RowGroup group : rowGroups) {
      rows += group.rowCount();
    }
    return rows;
  }
}
