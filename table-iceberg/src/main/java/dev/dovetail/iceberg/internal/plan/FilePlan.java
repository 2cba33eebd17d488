package dev.dovetail.iceberg.internal.plan;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.iceberg.FileDecision;
import dev.dovetail.iceberg.internal.table.TableState;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.iceberg.actions.RewriteFileGroup;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;

/**
 * The files that one state of a table offers for rewriting.
 *
 * @param measuredFields the fields whose metrics the tasks carry
 * @param skipped the files that the strategy picked, but that cannot be rewritten
 * @param decisions for each file that passed the filter, by its location
 */
public record FilePlan(
    TableState start,
    Expression filter,
    Set<Integer> measuredFields,
    SizeGoal goal,
    List<RewriteFileGroup> groups,
    List<CompactionResult.Skipped> skipped,
    Map<String, FileDecision> decisions) {

  /** A decision for every file of the snapshot, in the order of their locations. */
  public List<FileDecision> explain(List<CompactionResult.Skipped> foundLater) throws IOException {
    Map<String, FileDecision> all = new TreeMap<>(decisions);
    for (CompactionResult.Skipped skip : foundLater) {
      all.computeIfPresent(
          skip.file(),
          (file, planned) -> new FileDecision(file, planned.bytes(), false, skip.reason()));
    }
    if (filter.op() != Expression.Operation.TRUE) {
      start.scan(
          Expressions.alwaysTrue(),
          Set.of(),
          task ->
              all.computeIfAbsent(
                  task.file().location(),
                  file ->
                      new FileDecision(
                          file, task.length(), false, "the filter matches none of its rows")));
    }
    return List.copyOf(all.values());
  }
}
