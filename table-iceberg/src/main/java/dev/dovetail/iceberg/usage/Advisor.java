package dev.dovetail.iceberg.usage;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.EngineOptions;
import dev.dovetail.engine.ProgressListener;
import dev.dovetail.engine.inspect.Inspection;
import dev.dovetail.iceberg.CommitUnknownException;
import dev.dovetail.iceberg.PartialCommitException;
import dev.dovetail.iceberg.SortPolicy;
import dev.dovetail.iceberg.inspect.TableInspection;
import dev.dovetail.iceberg.internal.commit.PropertyCommit;
import dev.dovetail.iceberg.internal.plan.FileEdit;
import dev.dovetail.iceberg.internal.run.Budget;
import dev.dovetail.iceberg.internal.run.EditRun;
import dev.dovetail.iceberg.internal.table.TableState;
import dev.dovetail.iceberg.policy.PolicyChange;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;

/**
 * What a table's scan log and files suggest: columns to expire, keys to sort on, bloom filters and
 * a better codec.
 *
 * <pre>{@code
 * Advisor advisor = Advisor.of(table);
 * advisor.advice().forEach(System.out::println);
 * advisor.apply(EngineOptions.defaults(), ProgressListener.NONE);
 * }</pre>
 */
public final class Advisor {
  private final TableState state;
  private final ColumnUsage usage;
  private final List<Advice> advice = new ArrayList<>();
  private final Optional<String> sortOrder;
  private final Map<String, String> bloomProperties = new TreeMap<>();

  private Advisor(Table table, Instant since) throws IOException {
    state = TableState.of(table, SnapshotRef.MAIN_BRANCH);
    Inspection layout = TableInspection.of(table).layout();
    usage = ColumnUsage.of(table, layout, since);
    FileSample sample = new FileSample(state, layout);
    StorageAdvice storage = new StorageAdvice(state, usage);
    LayoutAdvice filters = new LayoutAdvice(state, usage, sample);
    sortOrder = filters.sortOrder();
    advice.addAll(storage.unreadColumns());
    storage.droppedColumns().ifPresent(advice::add);
    filters.sortAdvice().ifPresent(advice::add);
    for (Advice bloom : filters.bloomFilters(layout)) {
      advice.add(bloom);
      bloomProperties.put(LayoutAdvice.bloomProperty(bloom.columns().get(0)), "true");
    }
    storage.codec(layout, sample).ifPresent(advice::add);
  }

  /** Reads the whole log, the files' footers and a few of their pages. */
  public static Advisor of(Table table) throws IOException {
    return of(table, Instant.MIN);
  }

  /** Goes by the scans from this time on. */
  public static Advisor of(Table table, Instant since) throws IOException {
    return new Advisor(table, since);
  }

  public ColumnUsage usage() {
    return usage;
  }

  public List<Advice> advice() {
    return List.copyOf(advice);
  }

  /** The table properties that {@link #apply} sets. */
  public SortedMap<String, String> properties() {
    SortedMap<String, String> properties = new TreeMap<>(bloomProperties);
    sortOrder.ifPresent(
        order -> properties.put(SortPolicy.KEY, SortPolicy.toStored(state.table(), order)));
    return properties;
  }

  /**
   * Stores the sort order as a policy, for the next maintenance or sort, and gives every file the
   * bloom filters. No other advice is applied, and no value changes.
   */
  public CompactionResult apply(EngineOptions engine, ProgressListener progress)
      throws IOException {
    Table table = state.table();
    if (sortOrder.isPresent()) {
      PolicyChange.set(table, Map.of(SortPolicy.KEY, sortOrder.get())).commit();
    }
    if (bloomProperties.isEmpty()) {
      return CompactionResult.NOTHING;
    }
    PropertyCommit.apply(table, bloomProperties, Set.of());
    table.refresh();
    try {
      return new EditRun(
              TableState.of(table, state.branch()),
              Expressions.alwaysTrue(),
              task -> true,
              new FileEdit.Renew(),
              new EditRun.Settings(engine, Map.of(), Budget.unlimited()))
          .execute(progress);
    } catch (CommitUnknownException e) {
      throw e;
    } catch (IOException e) {
      throw new PartialCommitException(
          "the properties were set, but no file got a filter: " + e.getMessage(),
          CompactionResult.NOTHING,
          e);
    }
  }
}
