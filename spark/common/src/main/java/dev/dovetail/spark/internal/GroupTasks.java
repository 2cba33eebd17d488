package dev.dovetail.spark.internal;

import dev.dovetail.engine.ProgressListener;
import dev.dovetail.iceberg.internal.GroupOutcome;
import dev.dovetail.iceberg.internal.GroupRewriter;
import dev.dovetail.iceberg.internal.NewFiles;
import dev.dovetail.iceberg.internal.RewriteSpec;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskKilledException;
import org.apache.spark.broadcast.Broadcast;

/** What executors do for one group. Each attempt of a task writes under names of its own. */
record GroupTasks(Broadcast<Table> table, RewriteSpec spec, TaskShare share, Meters meters)
    implements Serializable {

  /** From a slice of the group to its {@link GroupOutcome}. */
  byte[] rewrite(byte[] slice) throws IOException {
    List<FileScanTask> files = Packed.unpackList(slice, FileScanTask.class);
    long bytes = Slices.bytes(files);
    try (TaskShare.Lease lease = share.lease(TaskContext.get(), bytes);
        GroupRewriter rewriter =
            new GroupRewriter(table.value(), withoutRemainder(bytes), lease.engineOptions())) {
      GroupOutcome outcome = rewriter.rewrite(files, ProgressListener.NONE);
      meters.read(outcome.result().before());
      meters.tiers(outcome.result().bytesByTier());
      return deliver(outcome);
    }
  }

  /**
   * Leaves room for the files to grow. A single engine ends up with one small file, but here each
   * task that wrote a little more than expected would.
   */
  private RewriteSpec withoutRemainder(long bytes) {
    long target = spec.options().targetFileSize();
    long files = Math.max(1, Math.round((double) bytes / (double) target));
    double roomy = (double) bytes * (files + 0.3) / files / files;
    return spec.withTargetFileSize(
        Math.max(target, (long) Math.min(roomy, 0.9 * (double) spec.goal().most())));
  }

  /** Spark drops the result of a task that was killed, as the loser of a speculation is. */
  private byte[] deliver(GroupOutcome outcome) {
    if (TaskContext.get().isInterrupted()) {
      NewFiles.remove(
          table.value().io(), outcome.added().stream().map(DataFile::location).toList());
      throw new TaskKilledException();
    }
    meters.wrote(outcome.added());
    return Packed.pack(outcome);
  }
}
