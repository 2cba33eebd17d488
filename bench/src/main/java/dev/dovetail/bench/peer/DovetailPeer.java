package dev.dovetail.bench.peer;

import dev.dovetail.engine.EngineOptions;
import dev.dovetail.format.Version;
import dev.dovetail.iceberg.PathTables;
import dev.dovetail.iceberg.TableCompaction;
import dev.dovetail.iceberg.TableRewrite;
import dev.dovetail.iceberg.lifecycle.ColumnExpiry;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.iceberg.Table;
import org.apache.iceberg.actions.SizeBasedFileRewritePlanner;

/** Dovetail on the job's table, from loading it to the commit. */
public final class DovetailPeer implements Peer {
  public static final String NAME = "dovetail";
  public static final List<String> BUILT_IN_TIERS = List.of("rowgroup", "page", "row");

  /** The option that names the tier to time. Without it the built-in tiers are chosen among. */
  public static final String TIER = "tier";

  /** The option that, with any value, asks for the smallest encoding. */
  public static final String SMALLEST = "smallest";

  static final String VERSION = "Dovetail " + Version.NUMBER;

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public boolean commits() {
    return true;
  }

  @Override
  public Rewrite prepare(Job job) throws IOException, DeclinedException {
    List<String> tiers = tiers(job);
    return () -> new Rewrite.Notes(VERSION, plan(job, tiers).execute().bytesByTier(), Map.of());
  }

  /** The row tier takes what the timed one declines, unless it would outbid it for everything. */
  private static List<String> tiers(Job job) throws IOException, DeclinedException {
    String tier = job.options().get(TIER);
    if (tier == null) {
      return BUILT_IN_TIERS;
    }
    List<String> withRow = List.of(tier, "row");
    if (BUILT_IN_TIERS.contains(tier)
        || plan(job, withRow).estimate().bytesByTier().containsKey(tier)) {
      return withRow;
    }
    TableRewrite alone = plan(job, List.of(tier));
    try {
      alone.estimate();
    } catch (IOException reasons) {
      throw new DeclinedException(String.valueOf(reasons.getMessage()));
    }
    return List.of(tier);
  }

  private static TableRewrite plan(Job job, List<String> tiers) throws IOException {
    Table table = PathTables.load(job.table().toString());
    EngineOptions engine =
        EngineOptions.defaults().withThreads(job.threads()).withTiers(tiers.toArray(String[]::new));
    String column = job.options().get(Job.EXPIRED_COLUMN);
    if (column != null) {
      String rows = Objects.requireNonNull(job.options().get(Job.EXPIRED_ROWS));
      return ColumnExpiry.builder(table).column(column).where(rows).engine(engine).plan();
    }
    TableCompaction.Builder builder = TableCompaction.builder(table);
    String order = job.options().get(Job.SORT_ORDER);
    return (order == null ? builder : builder.sortOrder(order))
        .option(SizeBasedFileRewritePlanner.REWRITE_ALL, "true")
        .engine(engine)
        .write(
            write -> {
              if (job.options().containsKey(SMALLEST)) {
                write.smallestEncoding(Set.of());
              }
            })
        .build()
        .plan();
  }
}
