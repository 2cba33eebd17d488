package dev.dovetail.format.order;

import dev.dovetail.format.meta.RowGroup;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.schema.LogicalType;
import dev.dovetail.format.schema.Schema;
import dev.dovetail.format.schema.ValueOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A row order whose keys are columns of one schema. Without keys, all rows are equal. */
public record BoundOrder(RowOrder.Kind kind, List<Key> keys) {
  public static final BoundOrder NONE = new BoundOrder(RowOrder.Kind.KEYS, List.of());

  /** A {@link SortKey} whose column and transform have been found. */
  public record Key(
      Column column, @Nullable KeyTransform transform, boolean descending, boolean nullsFirst) {}

  public BoundOrder {
    keys = List.copyOf(keys);
  }

  /**
   * Finds an order's columns. A curve through one column is that column's order.
   *
   * @param skipsAbsentKeys whether keys that the schema lacks are left out
   * @throws IllegalArgumentException if a key is absent, has no order or does not fit its transform
   */
  public static BoundOrder of(
      RowOrder order, Schema schema, KeyTransform.Source transforms, boolean skipsAbsentKeys) {
    List<Key> keys = new ArrayList<>();
    for (SortKey key : order.keys()) {
      Column column = key.column().find(schema).orElse(null);
      if (column != null) {
        // Arrow gives this type to a column without values, and every transform keeps a null.
        boolean isAllNull = column.leaf().logicalType() == LogicalType.Simple.NULL;
        KeyTransform transform =
            key.transform() == null || isAllNull ? null : transforms.of(key.transform(), column);
        keys.add(new Key(column, transform, key.descending(), key.nullsFirst()));
      } else if (!skipsAbsentKeys) {
        throw new IllegalArgumentException(
            "cannot sort by " + key.column() + ": there is no such column");
      }
    }
    return new BoundOrder(keys.size() > 1 ? order.kind() : RowOrder.Kind.KEYS, keys);
  }

  public boolean isCurve() {
    return kind != RowOrder.Kind.KEYS;
  }

  /**
   * The leading keys that are sorted in Parquet's sense too. It has no order for NaN or INT96, and
   * takes -0.0 for 0.0, so that a key after a float may seem out of order.
   */
  public List<RowGroup.SortingColumn> sortingColumns(Predicate<Column> isFreeOfNaN) {
    List<RowGroup.SortingColumn> columns = new ArrayList<>();
    for (Key key : isCurve() ? List.<Key>of() : keys) {
      ValueOrder order = key.column.order();
      if (key.transform != null
          || order == ValueOrder.NONE
          || (order.isFloating() && !isFreeOfNaN.test(key.column))) {
        break;
      }
      columns.add(new RowGroup.SortingColumn(key.column.index(), key.descending, key.nullsFirst));
      if (order.isFloating()) {
        break;
      }
    }
    return columns;
  }
}
