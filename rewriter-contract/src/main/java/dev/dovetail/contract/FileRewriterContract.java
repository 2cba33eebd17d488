package dev.dovetail.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.contract.internal.SameSchema;
import dev.dovetail.contract.internal.Scenario;
import dev.dovetail.contract.internal.Seeding;
import dev.dovetail.contract.internal.check.DuckDbCheck;
import dev.dovetail.contract.internal.check.PushdownCheck;
import dev.dovetail.contract.internal.check.StructureCheck;
import dev.dovetail.contract.internal.data.Dice;
import dev.dovetail.contract.internal.data.Table;
import dev.dovetail.contract.internal.io.DuckDb;
import dev.dovetail.contract.internal.io.ParquetJavaReader;
import dev.dovetail.engine.EngineOptions;
import dev.dovetail.engine.GroupResult;
import dev.dovetail.engine.ProgressListener;
import dev.dovetail.engine.RewriteEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;
import net.jqwik.api.lifecycle.PropagationMode;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsReport;
import org.apache.hadoop.fs.FileUtil;

/**
 * What every {@link dev.dovetail.format.spi.FileRewriter} must pass. Extend it, give the rewriter's
 * name, and have the rewriter on the test class path. The row tier takes whatever it declines.
 *
 * <p>The system properties {@code dovetail.tries} and {@code dovetail.seed} multiply the number of
 * jobs and choose other ones.
 */
@AddLifecycleHook(value = Seeding.class, propagateTo = PropagationMode.ALL_DESCENDANTS)
public abstract class FileRewriterContract {
  @SuppressWarnings("NullAway.Init")
  private DuckDb duckDb;

  /** The name of the rewriter under test. */
  protected abstract String rewriterName();

  /** The percentage of the random jobs in which the rewriter must take part. */
  protected double leastShareOfJobs() {
    return 25;
  }

  @BeforeProperty
  protected final void startDuckDb() throws SQLException {
    duckDb = new DuckDb();
  }

  @AfterProperty
  protected final void stopDuckDb() throws SQLException {
    duckDb.close();
  }

  @Provide
  protected final Arbitrary<Scenario> jobs() {
    List<String> tiers;
    try (RewriteEngine engine = RewriteEngine.start(EngineOptions.defaults())) {
      tiers = engine.tiers();
    }
    assertThat(tiers).as("the rewriters on the class path").contains(rewriterName());
    return Arbitraries.randomValue(
        random -> Scenario.random(random.nextLong(), rewriterName(), tiers));
  }

  @Property(tries = 60, shrinking = ShrinkingMode.OFF)
  @StatisticsReport(onFailureOnly = true)
  protected final void outputHoldsTheSameValuesAndTrueMetadata(@ForAll("jobs") Scenario job)
      throws IOException, SQLException {
    Path folder = Files.createTempDirectory("dovetail-contract");
    try {
      boolean ran = check(job, folder).bytesByTier().getOrDefault(rewriterName(), 0L) > 0;
      Statistics.label(rewriterName() + " took part")
          .collect(ran)
          .coverage(jobs -> jobs.check(true).percentage(share -> share >= leastShareOfJobs()));
    } finally {
      FileUtil.fullyDelete(folder.toFile());
    }
  }

  private GroupResult check(Scenario job, Path folder) throws IOException, SQLException {
    List<Path> inputs = job.writeInputs(folder);
    GroupResult result;
    try (RewriteEngine engine = RewriteEngine.start(job.engine())) {
      result = engine.rewrite(job.group(inputs, folder), ProgressListener.NONE);
    }
    List<Path> outputs = SameSchema.outputs(result);
    Table rows = job.rows();
    Table written = ParquetJavaReader.read(outputs);
    assertThat(written.schema().getFields()).isEqualTo(rows.schema().getFields());
    assertThat(written.differenceFrom(rows)).isEmpty();
    assertThat(job.engine().tiers()).containsAll(result.bytesByTier().keySet());
    Dice dice = new Dice(job.seed());
    for (Path output : outputs) {
      assertThat(StructureCheck.faults(output)).isEmpty();
      assertThat(job.unmetPromises(inputs, output)).isEmpty();
      assertThat(PushdownCheck.faults(output, dice)).isEmpty();
    }
    assertThat(DuckDbCheck.faults(duckDb, inputs, outputs, rows, folder.resolve("reference"), dice))
        .isEmpty();
    return result;
  }
}
