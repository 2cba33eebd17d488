package dev.dovetail.product;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.contract.internal.SameSchema;
import dev.dovetail.contract.internal.Scenario;
import dev.dovetail.contract.internal.Seeding;
import dev.dovetail.contract.internal.check.DuckDbCheck;
import dev.dovetail.contract.internal.check.StructureCheck;
import dev.dovetail.contract.internal.data.Dice;
import dev.dovetail.contract.internal.data.RandomRows;
import dev.dovetail.contract.internal.data.RandomSchema;
import dev.dovetail.contract.internal.data.Table;
import dev.dovetail.contract.internal.io.DuckDb;
import dev.dovetail.contract.internal.io.InputFormat;
import dev.dovetail.contract.internal.io.ParquetJavaReader;
import dev.dovetail.engine.EngineOptions;
import dev.dovetail.engine.FileGroup;
import dev.dovetail.engine.GroupResult;
import dev.dovetail.engine.ProgressListener;
import dev.dovetail.engine.Reordering;
import dev.dovetail.engine.RewriteEngine;
import dev.dovetail.engine.WriteOptions;
import dev.dovetail.format.order.KeyName;
import dev.dovetail.format.order.RowOrder;
import dev.dovetail.format.order.SortKey;
import dev.dovetail.format.values.RowSet;
import dev.dovetail.format.write.ColumnOptions;
import dev.dovetail.product.support.SortedTables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import net.jqwik.api.lifecycle.AfterTry;
import net.jqwik.api.lifecycle.BeforeTry;
import net.jqwik.api.lifecycle.PropagationMode;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsReport;
import org.apache.hadoop.fs.FileUtil;
import org.apache.parquet.schema.MessageType;

/** Random rows of random schemas, in random orders. */
@AddLifecycleHook(value = Seeding.class, propagateTo = PropagationMode.ALL_DESCENDANTS)
class SortPropertiesTest {
  private static final long LITTLE = 1 << 20;
  private static final long PLENTY = 1 << 28;

  @SuppressWarnings("NullAway.Init")
  private Path folder;

  @BeforeTry
  void makeFolder() throws IOException {
    folder = Files.createTempDirectory("dovetail-sort");
  }

  @AfterTry
  void removeFolder() {
    FileUtil.fullyDelete(folder.toFile());
  }

  @Provide
  Arbitrary<Long> seeds() {
    return Arbitraries.randomValue(Random::nextLong);
  }

  @Property(tries = 40, shrinking = ShrinkingMode.OFF)
  void outputIsTheStableSortOfTheLiveRowsWithTrueMetadata(@ForAll("seeds") long seed)
      throws IOException, SQLException {
    Scenario job = Scenario.random(seed, "row", List.of("rowgroup", "page"));
    Dice dice = new Dice(seed);
    RowOrder order = keys(dice, job.rows().schema());
    List<Path> inputs = job.writeInputs(folder);

    List<Path> outputs = sort(job, inputs, order, job.engine().memory());

    Table expected = SortedTables.sort(job.rows(), order);
    assertThat(ParquetJavaReader.read(outputs).differenceFrom(expected)).as("%s", order).isEmpty();
    for (Path output : outputs) {
      assertThat(StructureCheck.faults(output)).isEmpty();
      assertThat(job.unmetPromises(inputs, output)).isEmpty();
    }
    if (dice.oneIn(4)) {
      try (DuckDb duckDb = new DuckDb()) {
        assertThat(
                DuckDbCheck.faults(
                    duckDb, inputs, outputs, expected, folder.resolve("reference"), dice))
            .isEmpty();
      }
    }
  }

  @Property(tries = 10, shrinking = ShrinkingMode.OFF)
  @StatisticsReport(onFailureOnly = true)
  void rowsBeyondMemoryComeInTheSameOrder(@ForAll("seeds") long seed) throws IOException {
    Dice dice = new Dice(seed);
    MessageType schema = RandomSchema.next(dice);
    RowOrder order = keys(dice, schema);
    Scenario job = largeJob(dice, schema, order);

    List<Path> outputs = sort(job, job.writeInputs(folder), order, LITTLE);

    assertThat(ParquetJavaReader.read(outputs).differenceFrom(SortedTables.sort(job.rows(), order)))
        .as("%s", order)
        .isEmpty();
    requireSpillsOften();
  }

  @Property(tries = 6, shrinking = ShrinkingMode.OFF)
  @StatisticsReport(onFailureOnly = true)
  void curvesKeepEveryRowAndDoNotDependOnMemory(@ForAll("seeds") long seed) throws IOException {
    Dice dice = new Dice(seed);
    MessageType schema = RandomSchema.next(dice);
    List<SortKey> keys =
        SortedTables.orderable(schema).stream()
            .limit(2 + dice.below(3))
            .map(SortKey::ascending)
            .toList();
    Assume.that(keys.size() > 1);
    RowOrder order = new RowOrder(dice.oneOf(RowOrder.Kind.ZORDER, RowOrder.Kind.HILBERT), keys);
    Scenario job = largeJob(dice, schema, new RowOrder(RowOrder.Kind.KEYS, keys));
    List<Path> inputs = job.writeInputs(folder);

    Table inMemory = ParquetJavaReader.read(sort(job, inputs, order, PLENTY));
    Table spilled = ParquetJavaReader.read(sort(job, inputs, order, LITTLE));

    assertThat(SortedTables.bag(inMemory).equals(SortedTables.bag(job.rows())))
        .as("%s", order)
        .isTrue();
    assertThat(spilled.differenceFrom(inMemory)).as("%s", order).isEmpty();
    requireSpillsOften();
  }

  private void requireSpillsOften() {
    Statistics.label("spilled")
        .collect(Files.exists(folder.resolve("spill")))
        .coverage(jobs -> jobs.check(true).percentage(share -> share >= 50));
  }

  private static RowOrder keys(Dice dice, MessageType schema) {
    List<KeyName> names = SortedTables.orderable(schema);
    Assume.that(!names.isEmpty());
    return new RowOrder(
        RowOrder.Kind.KEYS,
        Stream.generate(() -> new SortKey(dice.from(names), null, dice.oneIn(2), dice.oneIn(2)))
            .limit(1 + dice.below(3))
            .toList());
  }

  /** Some of its files are sorted already, and some have deleted rows. */
  private static Scenario largeJob(Dice dice, MessageType schema, RowOrder order) {
    RandomRows random = new RandomRows(dice, schema);
    List<Scenario.Input> inputs = new ArrayList<>();
    for (int file = 0; file < 5; file++) {
      Table rows = random.next(dice.oneOf(300, 4000, 7000));
      InputFormat format =
          InputFormat.random(
              dice,
              InputFormat.USUAL.codec(),
              InputFormat.USUAL.extras(),
              schema.getColumns().size());
      RowSet.Builder deleted = RowSet.builder();
      int step = dice.oneOf(3, 50, Integer.MAX_VALUE);
      IntStream.range(1, rows.rowCount()).filter(row -> row % step == 0).forEach(deleted::add);
      inputs.add(
          new Scenario.Input(
              dice.oneIn(3) ? SortedTables.sort(rows, order) : rows,
              format.withRows(dice.oneOf(333, 20_000), dice.oneOf(1500, Integer.MAX_VALUE)),
              deleted.build()));
    }
    WriteOptions options =
        WriteOptions.builder()
            .targetFileSize(dice.oneOf(100_000, 1 << 29))
            .rowGroupSize(dice.oneOf(30_000, 1 << 27))
            .build();
    return new Scenario(
        0, inputs, options, ColumnOptions.DEFAULT, EngineOptions.defaults().withThreads(3));
  }

  private List<Path> sort(Scenario job, List<Path> inputs, RowOrder order, long memory)
      throws IOException {
    Path spill = folder.resolve("spill");
    FileGroup group = job.group(inputs, folder.resolve("out-" + memory));
    GroupResult result;
    try (RewriteEngine engine =
        RewriteEngine.start(job.engine().withMemory(memory).withSpillDirectory(spill))) {
      result = engine.rewrite(group.withReordering(Reordering.by(order)), ProgressListener.NONE);
    }
    assertThat(result.written()).allMatch(file -> order.equals(file.order()));
    if (Files.exists(spill)) {
      assertThat(spill).isEmptyDirectory();
    }
    return SameSchema.outputs(result);
  }
}
