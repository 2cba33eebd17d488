package dev.dovetail.spark.internal;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.iceberg.TableCompaction;
import dev.dovetail.iceberg.internal.plan.RewriteOptions;
import dev.dovetail.iceberg.internal.plan.SortSelection;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.spark.SparkSQLProperties;
import org.apache.iceberg.spark.SparkUtil;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One call of {@code rewrite_data_files}, on the driver. */
final class RewriteCall {
  static final String DESCRIPTION = "Rewrites a table's data files with Dovetail";

  private static final Logger LOG = LoggerFactory.getLogger(RewriteCall.class);

  /** The session's settings that stand in for a table property, as they do for a stock write. */
  private static final Map<String, String> SESSION_OVERRIDES =
      Map.of(
          SparkSQLProperties.COMPRESSION_CODEC, TableProperties.PARQUET_COMPRESSION,
          SparkSQLProperties.COMPRESSION_LEVEL, TableProperties.PARQUET_COMPRESSION_LEVEL);

  private final SparkSession spark;
  private final RewriteArguments arguments;
  private final CalledTable called;
  private final Table table;
  private final String branch;

  private RewriteCall(SparkSession spark, TableCatalog catalog, RewriteArguments arguments) {
    this.spark = spark;
    this.arguments = arguments;
    called = CalledTable.resolve(spark, catalog, arguments.table());
    table = called.loaded().table();
    branch = Objects.requireNonNullElseGet(arguments.branch(), called::branch);
  }

  /** Whether Dovetail is to run the procedure of this name. */
  static boolean takes(Identifier procedure) {
    if (!procedure.name().equalsIgnoreCase("rewrite_data_files")) {
      return false;
    }
    if (new Settings(SparkSession.active()).forbidTemporaryFiles()) {
      LOG.warn(
          "All files go to Iceberg's own rewrite: {} is set, and Dovetail does not encrypt its temporary files. To allow them, set {}=true",
          Settings.IO_ENCRYPTION,
          Settings.PLAIN_TEMPORARY_FILES);
      return false;
    }
    return true;
  }

  static Counts run(SparkSession spark, TableCatalog catalog, RewriteArguments arguments) {
    try {
      return new RewriteCall(spark, catalog, arguments).run();
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  private Counts run() throws IOException {
    Queue<CompactionResult.Skipped> declined = new ConcurrentLinkedQueue<>();
    RewriteOptions options = new RewriteOptions(arguments.options());
    TableCompaction.Plan plan =
        compaction()
            .runner(
                (planned, spec, groups) ->
                    new ClusterRunner(spark, planned, spec, groups, options, declined::addAll))
            .build()
            .plan();
    declined.addAll(plan.skipped());

    String format =
        table
            .properties()
            .getOrDefault(
                TableProperties.DEFAULT_FILE_FORMAT, TableProperties.DEFAULT_FILE_FORMAT_DEFAULT);
    CompactionResult result = CompactionResult.NOTHING;
    if (plan.groups().isEmpty() || FileFormat.fromString(format) == FileFormat.PARQUET) {
      result = plan.execute();
    } else {
      String reason = "the table's new files are to be " + format + ", and Dovetail writes Parquet";
      plan.groups().stream()
          .flatMap(group -> group.fileScanTasks().stream())
          .forEach(
              task -> declined.add(new CompactionResult.Skipped(task.file().location(), reason)));
    }
    log(result);
    Counts counts = Counts.of(result);
    if (!declined.isEmpty()) {
      counts = counts.plus(rewriteWithStock(declined, plan, result.snapshotIds()));
    }
    called.recache();
    return counts;
  }

  private Counts rewriteWithStock(
      Collection<CompactionResult.Skipped> files, TableCompaction.Plan plan, List<Long> committed)
      throws IOException {
    try {
      return new StockRewrite(spark, table, branch, arguments.options(), plan.order().orElse(null))
          .rewrite(files);
    } catch (RuntimeException e) {
      if (committed.isEmpty()) {
        throw e;
      }
      throw new IOException(
          "%s: Dovetail committed the snapshots %s, but Iceberg's own rewrite of the remaining files failed: %s"
              .formatted(table.name(), committed, e.getMessage()),
          e);
    }
  }

  private TableCompaction.Builder compaction() {
    TableCompaction.Builder builder =
        TableCompaction.builder(table)
            .branch(branch)
            .keepEveryRewrite(true)
            .caseSensitive(SparkUtil.caseSensitive(spark));
    if (arguments.where() != null) {
      builder.filter(called.filter(arguments.where()));
    }
    SESSION_OVERRIDES.forEach(
        (setting, property) -> {
          if (spark.conf().contains(setting)) {
            builder.writeProperty(property, spark.conf().get(setting));
          }
        });
    if (arguments.strategy() != null) {
      builder.strategy(arguments.strategy());
    }
    if (arguments.sortOrder() != null) {
      builder.sortOrder(arguments.sortOrder());
    }
    if (arguments.sorts()) {
      builder.option(SortSelection.SELECT_BY_OVERLAP, "false");
    }
    return builder.options(arguments.options());
  }

  private void log(CompactionResult result) {
    LOG.info(
        "{}: rewrote {} files into {}; bytes by tier: {}; snapshots: {}",
        table.name(),
        result.before().files(),
        result.after().files(),
        result.bytesByTier(),
        result.snapshotIds());
    result.warnings().forEach(warning -> LOG.warn("{}: {}", table.name(), warning));
    for (CompactionResult.Failure failure : result.failures()) {
      LOG.error(
          "{}: {} files were not rewritten: {}",
          table.name(),
          failure.files().size(),
          failure.reason());
    }
  }
}
