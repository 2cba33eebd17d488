package dev.dovetail.iceberg;

import dev.dovetail.format.order.RowOrder;
import dev.dovetail.iceberg.internal.sort.TableOrder;
import org.apache.iceberg.Table;

/**
 * The table property in which a table keeps an order, such as a curve, that Iceberg's metadata
 * cannot hold. Each method throws an {@link IllegalArgumentException} for an order that cannot be
 * read or does not fit the table.
 */
public final class SortPolicy {
  public static final String KEY = "dovetail.sort-order";

  private SortPolicy() {}

  /** The value to store, such as {@code hilbert(#3,#4)}. A rename cannot redirect its ids. */
  public static String toStored(Table table, String order) {
    RowOrder byIds = bind(table, order).byIds();
    return byIds.isCurve() ? byIds.toString().replace(", ", ",") : byIds.toString();
  }

  /** The order with its columns under their current names. */
  public static String toNames(Table table, String stored) {
    return bind(table, stored).byNames(table.schema()).toString();
  }

  private static TableOrder bind(Table table, String order) {
    return TableOrder.of(RowOrder.parse(order), table.schema(), false);
  }
}
