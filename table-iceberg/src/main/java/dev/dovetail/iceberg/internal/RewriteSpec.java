package dev.dovetail.iceberg.internal;

import dev.dovetail.engine.WriteOptions;
import dev.dovetail.iceberg.internal.sort.RunMark;
import dev.dovetail.iceberg.internal.sort.Sorting;
import java.io.Serializable;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * What all groups of a run share. It is fixed by the plan, and can be sent to another JVM.
 *
 * @param schema the schema of the new files
 * @param operationId names the run in its snapshots and in its files' names
 */
public record RewriteSpec(
    Schema schema,
    int outputSpecId,
    WriteOptions options,
    SizeGoal goal,
    String operationId,
    boolean verify,
    @Nullable Sorting sorting)
    implements Serializable {
  /** For a run that keeps the order of the rows. */
  public RewriteSpec(
      Schema schema,
      int outputSpecId,
      WriteOptions options,
      SizeGoal goal,
      String operationId,
      boolean verify) {
    this(schema, outputSpecId, options, goal, operationId, verify, null);
  }

  /** What ends the names of new files, if anything does. */
  public @Nullable String fileSuffix() {
    return sorting == null
        ? null
        : RunMark.of(sorting.order(), operationId, goal.least(), goal.most()).suffix();
  }

  public RewriteSpec withTargetFileSize(long bytes) {
    return new RewriteSpec(
        schema,
        outputSpecId,
        options.withTargetFileSize(bytes),
        goal,
        operationId,
        verify,
        sorting);
  }
}
