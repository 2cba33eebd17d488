package dev.dovetail.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.engine.CompactionResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.apache.hadoop.fs.FileUtil;
import org.apache.iceberg.Table;

/**
 * Random histories of a table, in which compactions are planned, overtaken by other writers and by
 * each other, and committed. No compaction may change what the table reads as.
 */
class ModelTest {
  private enum Action {
    APPEND,
    UPSERT,
    DELETE_BY_KEY,
    DELETE_IN_VAIN,
    DELETE_KIND,
    DELETE_BY_POSITION,
    DELETE_FILE,
    CHANGE_SCHEMA,
    CHANGE_SPEC,
    UPGRADE,
    PLAN,
    EXECUTE
  }

  private record Step(Action action, int seed) {}

  private static final List<Map<String, String>> OPTIONS =
      List.of(
          Map.of("min-input-files", "2"),
          Map.of("rewrite-all", "true"),
          Map.of("delete-file-threshold", "1"),
          Map.of("partial-progress.enabled", "true"),
          Map.of("remove-dangling-deletes", "true"),
          Map.of("use-starting-sequence-number", "false"),
          Map.of("max-file-group-input-files", "3", "min-input-files", "2"));

  private final Deque<TableCompaction.Plan> plans = new ArrayDeque<>();
  private TableModel model;

  @Provide
  Arbitrary<List<Step>> histories() {
    Arbitrary<Action> actions =
        Arbitraries.oneOf(
            Arbitraries.of(Action.class),
            Arbitraries.of(Action.class),
            Arbitraries.of(Action.APPEND, Action.PLAN, Action.EXECUTE));
    return actions
        .flatMap(action -> Arbitraries.integers().map(seed -> new Step(action, seed)))
        .list()
        .ofSize(18);
  }

  @Property(tries = 25, seed = "1", edgeCases = EdgeCasesMode.NONE)
  void compactionsNeverChangeTheRows(
      @ForAll @IntRange(min = 1, max = 3) int formatVersion, @ForAll("histories") List<Step> steps)
      throws IOException {
    for (int round = 0; round < Integer.getInteger("dovetail.tries", 1); round++) {
      Path folder = Files.createTempDirectory("dovetail-model");
      try {
        play(folder, formatVersion, steps, 1000 * Long.getLong("dovetail.seed", 1) + round);
      } finally {
        FileUtil.fullyDelete(folder.toFile());
      }
    }
  }

  private void play(Path folder, int formatVersion, List<Step> steps, long salt)
      throws IOException {
    Random random = new Random(salt);
    model = new TableModel(folder, formatVersion);
    plans.clear();
    model.append(random);
    List<Step> shuffled = new ArrayList<>(steps);
    Collections.shuffle(shuffled, random);
    for (Step step : shuffled) {
      take(step.action(), new Random(31 * salt + step.seed()));
    }
    while (!plans.isEmpty()) {
      take(Action.EXECUTE, random);
    }
    TableCompaction last =
        TableCompaction.builder(model.table())
            .option("min-input-files", "2")
            .option("delete-file-threshold", "1")
            .verify(true)
            .build();
    boolean oneSpec = model.table().specs().size() == 1;
    assertThat(last.plan().execute().skipped()).isEmpty();
    if (!oneSpec) {
      // Rows that moved into a partition may now merge with the files that were there.
      last.plan().execute();
    }
    assertThat(last.plan().execute()).isEqualTo(CompactionResult.NOTHING);
    model.check(random);
    assertThat(Meddling.orphans(model.table())).isEmpty();
  }

  private void take(Action action, Random random) throws IOException {
    switch (action) {
      case APPEND -> model.append(random);
      case UPSERT -> model.deleteByKey(random, true);
      case DELETE_BY_KEY -> model.deleteByKey(random, false);
      case DELETE_IN_VAIN -> model.deleteInVain(random);
      case DELETE_KIND -> model.deleteKind(random);
      case DELETE_BY_POSITION -> model.deleteByPosition(random);
      case DELETE_FILE -> model.deleteFile(random);
      case CHANGE_SCHEMA -> model.changeSchema(random);
      case CHANGE_SPEC -> model.changeSpec(random);
      case UPGRADE -> model.upgrade();
      case PLAN -> plans.add(plan(random));
      case EXECUTE -> execute(plans.isEmpty() ? plan(random) : plans.remove(), random);
    }
  }

  /** Some plans are overtaken once more, at the last moment of their first commit. */
  private TableCompaction.Plan plan(Random random) throws IOException {
    List<Action> writes = List.copyOf(EnumSet.range(Action.APPEND, Action.UPGRADE));
    Action late = writes.get(random.nextInt(writes.size()));
    boolean overtaken = random.nextInt(3) == 0;
    Table table =
        Meddling.beforeCommits(
            model.table(),
            time -> {
              if (overtaken && time == 1) {
                take(late, random);
              }
            });
    TableCompaction.Builder builder =
        TableCompaction.builder(table).options(OPTIONS.get(random.nextInt(2)));
    OPTIONS.stream().filter(any -> random.nextInt(4) == 0).forEach(builder::options);
    if (random.nextInt(4) == 0) {
      builder.where(model.keyColumn() + " >= " + random.nextInt(30));
    }
    if (random.nextInt(5) == 0) {
      builder.sortOrder(model.keyColumn() + " desc");
    }
    if (random.nextInt(6) == 0) {
      builder.option("output-spec-id", "" + random.nextInt(table.specs().size()));
    }
    return builder.build().plan();
  }

  private void execute(TableCompaction.Plan plan, Random random) throws IOException {
    model.checkLineage();
    try {
      assertThat(plan.execute().failures())
          .allSatisfy(failure -> assertThat(failure.reason()).contains("format version 3"));
    } catch (IOException e) {
      if (!String.valueOf(e.getMessage()).endsWith("format version 3")) {
        throw e;
      }
    }
    model.check(random);
  }
}
