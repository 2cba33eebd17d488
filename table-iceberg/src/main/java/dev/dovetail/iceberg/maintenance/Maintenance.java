package dev.dovetail.iceberg.maintenance;

import dev.dovetail.engine.EngineOptions;
import dev.dovetail.engine.internal.Interrupts;
import dev.dovetail.engine.internal.Tasks;
import dev.dovetail.iceberg.PathTables;
import dev.dovetail.iceberg.internal.plan.RewriteOptions;
import dev.dovetail.iceberg.internal.run.Budget;
import dev.dovetail.iceberg.internal.table.RunMarker;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.jspecify.annotations.Nullable;

/**
 * Compacts tables, the neediest first, and applies their {@link Policies}. Nothing that destroys
 * data runs without one. A table that fails is reported, and the others go on.
 *
 * <pre>{@code
 * List<TableReport> reports =
 *     Maintenance.builder().namespace(catalog, Namespace.of("db")).maxTime(Duration.ofHours(1)).build().run();
 * }</pre>
 */
public final class Maintenance {
  private static final Duration POLL = Duration.ofMillis(250);

  /** Loads a table when its turn comes, so that a run holds one table's metadata at a time. */
  @FunctionalInterface
  public interface Loader {
    Table load() throws IOException;
  }

  private final Map<String, Loader> tables;
  private final List<String> idleExclusions = new ArrayList<>();
  private final Map<String, String> options;
  private final EngineOptions engine;
  private final long maxBytes;
  private final Optional<Duration> maxTime;

  private Maintenance(Builder builder) {
    tables = new TreeMap<>(builder.tables);
    for (String exclusion : builder.exclusions) {
      Predicate<String> excluded = matcher(exclusion);
      tables.keySet().removeIf(excluded);
      if (builder.tables.keySet().stream().noneMatch(excluded)) {
        idleExclusions.add(exclusion);
      }
    }
    options = Map.copyOf(builder.options);
    new RewriteOptions(options).checkForAnyStrategy();
    engine = builder.engine;
    maxBytes = builder.maxBytes;
    maxTime = Optional.ofNullable(builder.maxTime);
  }

  public static Builder builder() {
    return new Builder();
  }

  private static Predicate<String> matcher(String pattern) {
    String parts =
        Stream.of(pattern.split("\\*", -1)).map(Pattern::quote).collect(Collectors.joining(".*"));
    Predicate<String> matches = Pattern.compile(parts, Pattern.CASE_INSENSITIVE).asMatchPredicate();
    return name -> matches.test(name) || matches.test(name.substring(name.lastIndexOf('.') + 1));
  }

  /** The exclusions that match no table, and so may be misspelled. */
  public List<String> idleExclusions() {
    return List.copyOf(idleExclusions);
  }

  public List<TableReport> run() throws InterruptedIOException {
    return run(report -> {});
  }

  /** The listener hears of each table as it is finished. */
  public List<TableReport> run(Consumer<TableReport> listener) throws InterruptedIOException {
    return new Run(false, listener).all();
  }

  /** What each step would do to the tables as they are now. Nothing is written. */
  public List<TableReport> preview(Consumer<TableReport> listener) throws InterruptedIOException {
    return new Run(true, listener).all();
  }

  private final class Run {
    private final Instant start = Instant.now();
    private final Budget budget =
        new Budget(maxBytes, maxTime.map(start::plus).orElse(Instant.MAX));
    private final TableUpkeep.Settings settings;
    private final Consumer<TableReport> listener;
    private final List<TableReport> reports = new ArrayList<>();

    Run(boolean dryRun, Consumer<TableReport> listener) {
      this.settings =
          new TableUpkeep.Settings(options, engine, budget, maxTime.isPresent(), dryRun);
      this.listener = listener;
    }

    List<TableReport> all() throws InterruptedIOException {
      List<String> busy = new ArrayList<>();
      for (String name : neediestFirst()) {
        if (!maintain(name, Instant.MIN)) {
          busy.add(name);
        }
      }
      // By then the marker of a run that has crashed will have lapsed.
      Instant patience = Instant.now().plus(RunMarker.LIFETIME).plus(POLL);
      for (String name : busy) {
        if (!maintain(name, patience)) {
          report(
              name,
              Step.without(Step.Kind.OPEN, Step.Status.DEFERRED, "another run is maintaining it"));
        }
      }
      return reports;
    }

    /** Ranking may take half of the time. The tables that it does not reach come last. */
    private List<String> neediestFirst() {
      Instant limit = maxTime.map(time -> start.plus(time.dividedBy(2))).orElse(Instant.MAX);
      Map<String, Long> needs = new HashMap<>();
      tables.forEach(
          (name, loader) ->
              needs.put(
                  name, tables.size() > 1 && Instant.now().isBefore(limit) ? need(loader) : 0));
      return tables.keySet().stream()
          .sorted(Comparator.comparingLong(name -> -needs.getOrDefault(name, 0L)))
          .toList();
    }

    private long need(Loader loader) {
      try {
        return new TableUpkeep(loader.load(), settings).need();
      } catch (IOException | RuntimeException | OutOfMemoryError | LinkageError reportedInItsTurn) {
        return 0;
      }
    }

    /** False if another run still has the table at that time. */
    private boolean maintain(String name, Instant patience) throws InterruptedIOException {
      if (!budget.hasTime()) {
        report(name, Step.without(Step.Kind.OPEN, Step.Status.DEFERRED, "the time is up"));
        return true;
      }
      List<Step> steps;
      try {
        Table table = Objects.requireNonNull(tables.get(name)).load();
        Optional<List<Step>> done =
            settings.dryRun()
                ? Optional.of(new TableUpkeep(table, settings).run())
                : alone(table, patience);
        if (done.isEmpty()) {
          return false;
        }
        steps = done.get();
      } catch (IOException | RuntimeException | OutOfMemoryError | LinkageError e) {
        Interrupts.check();
        steps = List.of(Step.failed(Step.Kind.OPEN, e));
      }
      report(name, steps.toArray(Step[]::new));
      return true;
    }

    private Optional<List<Step>> alone(Table table, Instant patience) throws IOException {
      PathTables.requireSafeCommits(table);
      Optional<RunMarker> marker = RunMarker.tryMaintaining(table);
      while (marker.isEmpty() && Instant.now().isBefore(patience) && budget.hasTime()) {
        try {
          Thread.sleep(POLL.toMillis());
        } catch (InterruptedException e) {
          throw Tasks.interrupted();
        }
        marker = RunMarker.tryMaintaining(table);
      }
      if (marker.isEmpty()) {
        return Optional.empty();
      }
      try {
        table.refresh();
        return Optional.of(new TableUpkeep(table, settings).run());
      } finally {
        marker.get().close();
      }
    }

    private void report(String name, Step... steps) {
      TableReport report = new TableReport(name, List.of(steps));
      reports.add(report);
      listener.accept(report);
    }
  }

  /** Collects the tables and the budget. */
  public static final class Builder {
    private final Map<String, Loader> tables = new HashMap<>();
    private final List<String> exclusions = new ArrayList<>();
    private final Map<String, String> options = new HashMap<>();
    private EngineOptions engine = EngineOptions.defaults();
    private long maxBytes = Long.MAX_VALUE;
    private @Nullable Duration maxTime;

    private Builder() {}

    public Builder table(Table table) {
      return table(table.name(), () -> table);
    }

    public Builder table(String name, Loader loader) {
      tables.put(name, loader);
      return this;
    }

    /** The tables that it holds now, without those of the namespaces in it. */
    public Builder namespace(Catalog catalog, Namespace namespace) {
      catalog
          .listTables(namespace)
          .forEach(name -> table(name.toString(), () -> catalog.loadTable(name)));
      return this;
    }

    /** A table's name, with or without its namespace, in any case. A {@code *} matches any text. */
    public Builder exclude(String pattern) {
      exclusions.add(pattern.strip());
      return this;
    }

    /** The most bytes of data files to rewrite, over all tables. */
    public Builder maxBytes(long bytes) {
      maxBytes = bytes;
      return this;
    }

    /** After this long nothing new starts. What is under way is finished and committed. */
    public Builder maxTime(Duration time) {
      maxTime = time;
      return this;
    }

    /** Options of {@code rewrite_data_files} for every table's compaction. */
    public Builder options(Map<String, String> values) {
      options.putAll(values);
      return this;
    }

    public Builder engine(EngineOptions value) {
      engine = value;
      return this;
    }

    public Maintenance build() {
      return new Maintenance(this);
    }
  }
}
