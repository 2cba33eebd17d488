package dev.dovetail.iceberg.usage;

import dev.dovetail.engine.inspect.ColumnSummary;
import dev.dovetail.engine.inspect.Inspection;
import dev.dovetail.iceberg.SortPolicy;
import dev.dovetail.iceberg.internal.table.ProtectedColumns;
import dev.dovetail.iceberg.internal.table.TableState;
import dev.dovetail.iceberg.policy.Policies;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortField;
import org.apache.iceberg.TableProperties;

/** Advice that lets the logged filters skip more: a sort order for ranges, filters for look-ups. */
final class LayoutAdvice {
  private static final int MOST_KEYS = 3;

  /** A column counts if it is compared at least this often, against the one compared most. */
  private static final double LEAST_SORT_SHARE = 0.5;

  private static final double LEAST_BLOOM_SHARE = 0.1;

  private final TableState state;
  private final Schema schema;
  private final long scans;
  private final List<ColumnUsage.Column> compared = new ArrayList<>();
  private final List<ColumnUsage.Column> lookedUp = new ArrayList<>();

  /** A column that has a TTL cannot be a sort key. */
  private final Set<Integer> expiring = new HashSet<>();

  LayoutAdvice(TableState state, ColumnUsage usage, FileSample sample) throws IOException {
    this.state = state;
    this.schema = state.metadata().schema();
    this.scans = usage.log().scans();
    for (int id : Policies.of(state).columnTtls().keySet()) {
      ColumnUsage.leavesOf(schema.findField(id)).forEach(leaf -> expiring.add(leaf.fieldId()));
    }
    Set<Integer> identities = state.metadata().spec().identitySourceIds();
    for (ColumnUsage.Column column : usage.columns()) {
      int id = column.fieldId();
      if (!column.dropped()
          && comparisons(column) > 0
          && !identities.contains(id)
          && schema.accessorForField(id) != null
          && schema.findType(id).isPrimitiveType()) {
        compared.add(column);
        if (column.equalityFilters() > 0 && suitsFilter(id) && !sample.hasFewValues(id)) {
          lookedUp.add(column);
        }
      }
    }
    compared.sort(Comparator.comparingLong(LayoutAdvice::comparisons).reversed());
  }

  private static long comparisons(ColumnUsage.Column column) {
    return Math.min(column.filters(), column.equalityFilters() + column.rangeFilters());
  }

  private boolean suitsFilter(int fieldId) {
    return switch (schema.findType(fieldId).typeId()) {
      case BOOLEAN, FLOAT, DOUBLE -> false;
      default -> true;
    };
  }

  /** The best keys, unless the table's order has the first of them. */
  List<ColumnUsage.Column> sortKeys() {
    List<ColumnUsage.Column> lasting =
        compared.stream().filter(column -> !expiring.contains(column.fieldId())).toList();
    // A bloom filter serves a look-up without taking a share of the order.
    List<ColumnUsage.Column> wanting =
        lasting.stream()
            .filter(column -> column.rangeFilters() > 0 || !lookedUp.contains(column))
            .toList();
    List<ColumnUsage.Column> candidates = wanting.isEmpty() ? lasting : wanting;
    List<Integer> present = ProtectedColumns.policyKeys(state);
    if (present.isEmpty()) {
      present = state.metadata().sortOrder().fields().stream().map(SortField::sourceId).toList();
    }
    if (candidates.isEmpty() || present.contains(candidates.get(0).fieldId())) {
      return List.of();
    }
    return candidates.stream()
        .filter(
            column ->
                comparisons(column) >= LEAST_SORT_SHARE * (double) comparisons(candidates.get(0)))
        .limit(MOST_KEYS)
        .toList();
  }

  Optional<String> sortOrder() {
    List<ColumnUsage.Column> keys = sortKeys();
    String ids = keys.stream().map(key -> "#" + key.fieldId()).collect(Collectors.joining(","));
    return keys.isEmpty()
        ? Optional.empty()
        : Optional.of(
            SortPolicy.toNames(state.table(), keys.size() == 1 ? ids : "hilbert(" + ids + ")"));
  }

  Optional<Advice> sortAdvice() {
    List<ColumnUsage.Column> keys = sortKeys();
    String counts =
        keys.stream()
            .map(key -> comparisons(key) + " on " + key.name())
            .collect(Collectors.joining(", "));
    return sortOrder()
        .map(
            order ->
                new Advice(
                    Advice.Kind.SORT_ORDER,
                    keys.stream().map(ColumnUsage.Column::name).toList(),
                    (keys.size() == 1 ? "Sort by " : "Cluster by ") + order,
                    "Filters among the " + scans + " logged scans: " + counts + ".",
                    List.of("policy", "set", "sort-order=" + order)));
  }

  List<Advice> bloomFilters(Inspection layout) {
    Set<Integer> filtered = new HashSet<>();
    for (ColumnSummary stored : layout.columns()) {
      if (stored.fieldId() != null && stored.chunksWithBloomFilter() > 0) {
        filtered.add(stored.fieldId());
      }
    }
    long most = compared.stream().mapToLong(LayoutAdvice::comparisons).max().orElse(0);
    return lookedUp.stream()
        .filter(column -> column.equalityFilters() >= LEAST_BLOOM_SHARE * (double) most)
        .filter(
            column ->
                !filtered.contains(column.fieldId())
                    || !state.metadata().propertyAsBoolean(bloomProperty(column.name()), false))
        .map(
            column ->
                new Advice(
                    Advice.Kind.BLOOM_FILTER,
                    List.of(column.name()),
                    "Create a bloom filter on " + column.name(),
                    column.equalityFilters()
                        + " of the "
                        + scans
                        + " logged scans compared it by = or IN, and it has many distinct values.",
                    List.of("advise", "--apply")))
        .toList();
  }

  static String bloomProperty(String column) {
    return TableProperties.PARQUET_BLOOM_FILTER_COLUMN_ENABLED_PREFIX + column;
  }
}
