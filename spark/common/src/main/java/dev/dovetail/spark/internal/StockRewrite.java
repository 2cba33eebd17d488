package dev.dovetail.spark.internal;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.format.order.KeyName;
import dev.dovetail.format.order.RowOrder;
import dev.dovetail.format.order.SortKey;
import dev.dovetail.iceberg.TableCompaction;
import dev.dovetail.iceberg.internal.plan.FilePlanner;
import dev.dovetail.iceberg.internal.plan.SortSelection;
import dev.dovetail.iceberg.internal.schema.ReaderDisputes;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.actions.RewriteDataFiles;
import org.apache.iceberg.actions.SizeBasedFileRewritePlanner;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.spark.actions.SparkActions;
import org.apache.iceberg.transforms.Transforms;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Has Iceberg's own action rewrite the files that Dovetail declined, in a commit of its own.
 *
 * @param order with columns by name; null to bin-pack
 */
record StockRewrite(
    SparkSession spark,
    Table table,
    String branch,
    Map<String, String> options,
    @Nullable RowOrder order) {
  private static final Logger LOG = LoggerFactory.getLogger(StockRewrite.class);

  Counts rewrite(Collection<CompactionResult.Skipped> declined) throws IOException {
    Set<String> locations = new HashSet<>();
    for (CompactionResult.Skipped file : new LinkedHashSet<>(declined)) {
      // Stock could commit one of the two entries alone, which would remove both. It would
      // also replace what other engines read by what it reads itself.
      if (file.reason().equals(FilePlanner.LISTED_TWICE)
          || file.reason().contains(ReaderDisputes.REASON)) {
        LOG.warn("{}: {} stays as it is: {}", table.name(), file.file(), file.reason());
      } else {
        LOG.warn(
            "{}: {} goes to Iceberg's own rewrite: {}", table.name(), file.file(), file.reason());
        locations.add(file.file());
      }
    }
    if (locations.isEmpty()) {
      return Counts.ZERO;
    }
    RewriteDataFiles action =
        SparkActions.get(spark)
            .rewriteDataFiles(new SomeFiles(table, locations))
            .toBranch(branch)
            .options(stockOptions());
    Counts counts = Counts.of((order == null ? action : sorted(action, order)).execute());
    return Boolean.parseBoolean(options.get(RewriteDataFiles.REMOVE_DANGLING_DELETES))
        ? counts.plus(removeDanglingDeletes())
        : counts;
  }

  private Map<String, String> stockOptions() {
    Map<String, String> stock = new HashMap<>(options);
    stock.put(SizeBasedFileRewritePlanner.REWRITE_ALL, "true");
    // In a view of some files, the deletes of all the others would seem to dangle.
    stock.remove(RewriteDataFiles.REMOVE_DANGLING_DELETES);
    stock.remove(SortSelection.SELECT_BY_OVERLAP);
    stock.remove(SortSelection.MAX_OVERLAP_DEPTH);
    // Without its partition columns, a z-order may have become a sort by one key.
    if (order == null || order.kind() != RowOrder.Kind.ZORDER) {
      stock.remove(SortSelection.VAR_LENGTH_CONTRIBUTION);
      stock.remove(SortSelection.MAX_OUTPUT_SIZE);
    }
    return stock;
  }

  private RewriteDataFiles sorted(RewriteDataFiles action, RowOrder by) {
    String[] columns = by.keys().stream().map(StockRewrite::column).toArray(String[]::new);
    return switch (by.kind()) {
      case KEYS -> action.sort(sortOrder(by));
      case ZORDER -> action.zOrder(columns);
      case HILBERT -> {
        if (SparkLine.STOCK_HAS_HILBERT) {
          yield action.hilbert(columns);
        }
        LOG.warn(
            "{}: those files get a z-order, since Iceberg has no Hilbert curve on this Spark",
            table.name());
        yield action.zOrder(columns);
      }
    };
  }

  private SortOrder sortOrder(RowOrder by) {
    SortOrder.Builder builder = SortOrder.builderFor(table.schema());
    for (SortKey key : by.keys()) {
      builder.sortBy(
          key.transform() == null
              ? Expressions.ref(column(key))
              : Expressions.transform(
                  column(key), Transforms.fromString(key.transform().toString())),
          key.descending() ? SortDirection.DESC : SortDirection.ASC,
          key.nullsFirst() ? NullOrder.NULLS_FIRST : NullOrder.NULLS_LAST);
    }
    return builder.build();
  }

  private static String column(SortKey key) {
    return String.join(".", ((KeyName.Named) key.column()).path());
  }

  /** A run that picks no file does only that. */
  private Counts removeDanglingDeletes() throws IOException {
    return Counts.of(
        TableCompaction.builder(table)
            .branch(branch)
            .filter(Expressions.alwaysFalse())
            .option(RewriteDataFiles.REMOVE_DANGLING_DELETES, "true")
            .build()
            .plan()
            .execute());
  }
}
