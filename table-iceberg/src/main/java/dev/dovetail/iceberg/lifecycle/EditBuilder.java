package dev.dovetail.iceberg.lifecycle;

import dev.dovetail.engine.EngineOptions;
import dev.dovetail.engine.filter.Condition;
import dev.dovetail.iceberg.internal.filter.Filters;
import dev.dovetail.iceberg.internal.run.Budget;
import dev.dovetail.iceberg.internal.run.EditRun;
import dev.dovetail.iceberg.internal.table.TableState;
import dev.dovetail.iceberg.internal.table.WritableTables;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.actions.RewriteDataFiles;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;

/**
 * The options that all work on single files shares. Wrong ones are an {@link
 * IllegalArgumentException}.
 *
 * @param <B> the builder itself
 */
public abstract class EditBuilder<B extends EditBuilder<B>> {
  private final Table table;
  private final List<Function<Schema, Expression>> filters = new ArrayList<>();
  private String branch = SnapshotRef.MAIN_BRANCH;
  private EngineOptions engine = EngineOptions.defaults();
  private Budget budget = Budget.unlimited();
  private boolean partialProgress;

  EditBuilder(Table table) {
    WritableTables.operations(table);
    this.table = table;
  }

  abstract B self();

  /** A SQL predicate, such as {@code day < '2024-03-01'}. Several must all match. */
  public B where(String predicate) {
    Condition condition = Condition.parse(predicate);
    filters.add(schema -> Filters.bind(condition, schema, false));
    return self();
  }

  /** The same as an expression. As in SQL, a null matches only {@code isNull}. */
  public B filter(Expression filter) {
    filters.add(schema -> Filters.respell(filter, schema, false));
    return self();
  }

  public B branch(String name) {
    branch = name;
    return self();
  }

  public B engine(EngineOptions value) {
    engine = value;
    return self();
  }

  /** Commits in up to ten steps, and lets the other files go on when one fails. */
  public B partialProgress(boolean on) {
    partialProgress = on;
    return self();
  }

  /** For Dovetail's own modules. */
  public B budget(Budget value) {
    budget = value;
    return self();
  }

  final boolean hasFilter() {
    return !filters.isEmpty();
  }

  final Expression boundFilter(Schema schema) {
    return filters.stream()
        .map(filter -> filter.apply(schema))
        .reduce(Expressions.alwaysTrue(), Expressions::and);
  }

  final EditRun.Settings settings() {
    return new EditRun.Settings(
        engine,
        Map.of(RewriteDataFiles.PARTIAL_PROGRESS_ENABLED, Boolean.toString(partialProgress)),
        budget);
  }

  /** Makes a plan from one state of the table. */
  interface Planner<P> {
    P plan(TableState start) throws IOException;
  }

  final <P> P planOnLatest(Planner<P> planner) throws IOException {
    return planOnLatest(table, branch, planner);
  }

  static <P> P planOnLatest(Table table, String branch, Planner<P> planner) throws IOException {
    try {
      table.refresh();
      return planner.plan(TableState.of(table, branch).requireBranch());
    } catch (UncheckedIOException | NotFoundException e) {
      throw new IOException(table.name() + ": " + e.getMessage(), e);
    }
  }
}
