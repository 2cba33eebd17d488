package dev.dovetail.iceberg.internal.plan;

import dev.dovetail.format.order.RowOrder;
import dev.dovetail.iceberg.SortPolicy;
import dev.dovetail.iceberg.internal.sort.Sorting;
import dev.dovetail.iceberg.internal.sort.TableOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * The arguments {@code strategy} and {@code sort_order} of {@code rewrite_data_files}.
 *
 * @param sorts null if no strategy is named
 * @param order finds the given order's columns, with or without regard to case; null if none is
 *     given
 */
public record SortRequest(
    @Nullable Boolean sorts, @Nullable BiFunction<Schema, Boolean, TableOrder> order) {
  public static final SortRequest NONE = new SortRequest(null, null);

  /**
   * What the arguments come to on one table.
   *
   * @param sorting null to bin-pack
   */
  public record Strategy(
      @Nullable Sorting sorting, FileSelection.Factory selection, List<String> warnings) {}

  public SortRequest {
    if (Boolean.FALSE.equals(sorts) && order != null) {
      throw new IllegalArgumentException(
          "the strategy binpack takes no sort order; use the strategy sort, or leave one out");
    }
  }

  public SortRequest withStrategy(String name) {
    return switch (name.strip().toLowerCase(Locale.ROOT)) {
      case "binpack" -> new SortRequest(false, order);
      case "sort" -> new SortRequest(true, order);
      default ->
          throw new IllegalArgumentException(
              "the strategy '"
                  + name
                  + "' is unknown; use binpack or sort. A curve is a sort order, such as zorder(a, b)");
    };
  }

  public SortRequest withOrder(RowOrder given) {
    return new SortRequest(
        sorts, (schema, caseSensitive) -> TableOrder.of(given, schema, caseSensitive));
  }

  public SortRequest withOrder(SortOrder given) {
    return new SortRequest(sorts, (schema, caseSensitive) -> TableOrder.of(given, schema));
  }

  /**
   * Finds the order, and how to choose files for it.
   *
   * @throws IllegalArgumentException if a sort has no order, or one that does not fit the table
   */
  public Strategy resolve(TableMetadata table, boolean caseSensitive) {
    if (order == null && !Boolean.TRUE.equals(sorts)) {
      return new Strategy(null, PackingInOrder.of(table), List.of());
    }
    TableOrder asked = order != null ? order.apply(table.schema(), caseSensitive) : ownOrder(table);
    List<String> warnings = new ArrayList<>();
    TableOrder used = asked.isCurve() ? withoutPartitionColumns(asked, table, warnings) : asked;
    int id =
        Stream.concat(Stream.of(table.sortOrder()), table.sortOrders().stream())
            .filter(declared -> !asked.isCurve() && used.isSameAs(declared))
            .findFirst()
            .orElse(SortOrder.unsorted())
            .orderId();
    return new Strategy(
        new Sorting(used, id),
        (bySize, options) -> new SortSelection(table, asked.kind(), used, bySize, options),
        warnings);
  }

  /** The table's policy, or else its sort order. */
  static TableOrder ownOrder(TableMetadata table) {
    String policy = table.property(SortPolicy.KEY, "");
    if (policy.isBlank() && table.sortOrder().isUnsorted()) {
      throw new IllegalArgumentException(
          "the table has no sort order and no "
              + SortPolicy.KEY
              + " policy; give the sort an order, such as 'a, b desc' or 'hilbert(a, b)'");
    }
    try {
      return policy.isBlank()
          ? TableOrder.of(table.sortOrder(), table.schema())
          : TableOrder.of(RowOrder.parse(policy), table.schema(), false);
    } catch (IllegalArgumentException e) {
      String source = policy.isBlank() ? "sort order" : "property " + SortPolicy.KEY + "=" + policy;
      throw new IllegalArgumentException("the table's " + source + ": " + e.getMessage(), e);
    }
  }

  private static TableOrder withoutPartitionColumns(
      TableOrder curve, TableMetadata table, List<String> warnings) {
    List<TableOrder.Key> keys = new ArrayList<>();
    for (TableOrder.Key key : curve.keys()) {
      if (table.spec().identitySourceIds().contains(key.fieldId())) {
        warnings.add(
            "the curve leaves out "
                + table.schema().findColumnName(key.fieldId())
                + ", which has one value in each partition");
      } else {
        keys.add(key);
      }
    }
    if (keys.isEmpty()) {
      throw new IllegalArgumentException(
          "the table is partitioned by every column of "
              + curve.byNames(table.schema())
              + "; name a column that varies within a partition");
    }
    // A curve through one column is a sort by it.
    return new TableOrder(keys.size() == 1 ? RowOrder.Kind.KEYS : curve.kind(), keys);
  }
}
