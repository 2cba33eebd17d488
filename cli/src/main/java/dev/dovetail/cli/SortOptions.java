package dev.dovetail.cli;

import dev.dovetail.engine.folder.FolderCompaction;
import dev.dovetail.format.order.RowOrder;
import dev.dovetail.iceberg.IcebergTransforms;
import dev.dovetail.iceberg.TableCompaction;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code compact} that put rows in an order. */
final class SortOptions {
  @Option(
      names = "--strategy",
      order = 17,
      paramLabel = "binpack|sort",
      description =
          "Whether rows keep their order or are sorted. For a table, sort alone takes its policy or its sort order. Default: binpack.")
  private @Nullable Strategy strategy;

  @Option(
      names = "--sort-order",
      order = 18,
      paramLabel = "ORDER",
      description =
          "Sort by keys, as in 'a, b desc nulls last', or along a curve: 'zorder(a,b)' or 'hilbert(a,b)'.")
  private @Nullable String order;

  private enum Strategy {
    BINPACK,
    SORT
  }

  void applyTo(TableCompaction.Builder table) {
    if (strategy != null) {
      table.strategy(strategy.name().toLowerCase(Locale.ROOT));
    }
    parsed().ifPresent(table::sortOrder);
  }

  void applyTo(FolderCompaction.Builder folders) {
    Optional<RowOrder> asked = parsed();
    if (asked.isPresent()) {
      // Iceberg's classes are loaded only if they are needed.
      folders.sortOrder(
          asked.get(), (transform, column) -> new IcebergTransforms().of(transform, column));
    } else if (strategy == Strategy.SORT) {
      throw new IllegalArgumentException(
          "a folder has no sort order of its own; add --sort-order, as in --sort-order 'a, b desc'");
    }
  }

  private Optional<RowOrder> parsed() {
    if (order != null && strategy == Strategy.BINPACK) {
      throw new IllegalArgumentException(
          "--strategy binpack keeps the order of rows; leave out either it or --sort-order");
    }
    return Optional.ofNullable(order).map(RowOrder::parse);
  }
}
