package dev.dovetail.iceberg.internal.plan;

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
 * @param edit if there is one, each group is one file
 * @param keepsColdCodec whether files with a {@link ColdMark} keep it, whatever the options' codec
 */
public record RewriteSpec(
    Schema schema,
    int outputSpecId,
    WriteOptions options,
    SizeGoal goal,
    String operationId,
    boolean verify,
    @Nullable Sorting sorting,
    @Nullable FileEdit edit,
    boolean keepsColdCodec)
    implements Serializable {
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
        sorting,
        edit,
        keepsColdCodec);
  }

  /**
   * The target for one of many parts of a group, with room for its files to grow. A whole group
   * ends in one small file, but so would each part that came out a little larger than expected.
   */
  public long targetWithoutRemainder(long partBytes) {
    long target = options.targetFileSize();
    double files = (double) Math.max(1, Math.round((double) partBytes / (double) target));
    double roomy = (double) partBytes / files * (1 + 0.3 / files);
    return Math.max(target, (long) Math.min(roomy, 0.9 * (double) goal.most()));
  }
}
