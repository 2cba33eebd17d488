package dev.dovetail.spark.internal;

import dev.dovetail.engine.ProgressListener;
import dev.dovetail.engine.SpillFolder;
import dev.dovetail.engine.internal.Tasks;
import dev.dovetail.iceberg.internal.plan.RewriteSpec;
import dev.dovetail.iceberg.internal.rewrite.GroupOutcome;
import dev.dovetail.iceberg.internal.rewrite.GroupRewriter;
import dev.dovetail.iceberg.internal.rewrite.GroupShuffle;
import dev.dovetail.iceberg.internal.rewrite.NewFiles;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskKilledException;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.TaskCompletionListener;
import scala.Tuple2;

/**
 * What executors do for one group. Arguments and results are {@link Packed}. Each attempt of a task
 * writes under names of its own.
 */
record GroupTasks(Broadcast<Table> table, RewriteSpec spec, TaskShare share, Meters meters)
    implements Serializable {

  /** From a slice to its {@link GroupOutcome}. */
  byte[] rewrite(byte[] slice, boolean isWholeGroup) throws IOException {
    List<FileScanTask> files = Packed.unpackList(slice, FileScanTask.class);
    long bytes = Slices.bytes(files);
    RewriteSpec own =
        isWholeGroup ? spec : spec.withTargetFileSize(spec.targetWithoutRemainder(bytes));
    GroupOutcome outcome =
        withRewriter(own, bytes, rewriter -> rewriter.rewrite(files, ProgressListener.NONE));
    meters.read(outcome.result());
    return deliver(outcome);
  }

  /** From a slice to a {@link KeySample}. */
  byte[] sample(byte[] slice, long groupRows) throws IOException {
    List<FileScanTask> files = Packed.unpackList(slice, FileScanTask.class);
    return Packed.pack(
        withRewriter(
            spec, Slices.bytes(files), rewriter -> rewriter.shuffle().sample(files, groupRows)));
  }

  /**
   * From a slice to {@link Parcel}s by destination. The account of what was read takes the same
   * way, to the first destination, so that it too arrives exactly once.
   */
  Iterator<Tuple2<Integer, byte[]>> scatter(byte[] slice, byte[] routing) throws IOException {
    List<FileScanTask> files = Packed.unpackList(slice, FileScanTask.class);
    GroupShuffle.Routing routes = Packed.unpack(routing, GroupShuffle.Routing.class);
    SpillFolder folder = folderOfTask();
    GroupShuffle.Scattered scattered =
        withRewriter(
            spec,
            Slices.bytes(files),
            rewriter -> rewriter.shuffle().scatter(files, routes, folder));
    meters.read(scattered.taken().result());
    return Stream.concat(
            Stream.of(new Tuple2<>(0, Packed.pack(scattered.taken()))),
            Parcel.of(TaskContext.getPartitionId(), scattered.fragments())
                .map(parcel -> new Tuple2<>(parcel.destination(), Packed.pack(parcel))))
        .iterator();
  }

  /** From all that was sent to one destination to a {@link GroupOutcome}. */
  byte[] gather(Iterator<byte[]> arrivals, byte[] routing) throws IOException {
    Parcel.Inbox inbox = new Parcel.Inbox(folderOfTask());
    List<GroupOutcome> steps = new ArrayList<>();
    while (arrivals.hasNext()) {
      Object arrival = Packed.unpack(arrivals.next(), Object.class);
      if (arrival instanceof Parcel parcel) {
        inbox.add(parcel);
      } else {
        steps.add((GroupOutcome) arrival);
      }
    }
    GroupShuffle.Routing routes = Packed.unpack(routing, GroupShuffle.Routing.class);
    steps.add(
        withRewriter(
            spec, inbox.bytes(), rewriter -> rewriter.shuffle().gather(inbox.fragments(), routes)));
    return deliver(GroupOutcome.sum(steps));
  }

  private <T> T withRewriter(RewriteSpec own, long inputBytes, Tasks.Work<GroupRewriter, T> work)
      throws IOException {
    try (TaskShare.Lease lease = share.lease(TaskContext.get(), inputBytes);
        GroupRewriter rewriter = new GroupRewriter(table.value(), own, lease.engineOptions())) {
      return work.apply(rewriter);
    }
  }

  private SpillFolder folderOfTask() {
    SpillFolder folder = new SpillFolder(share.engineOptions(TaskContext.get()));
    TaskCompletionListener remover =
        ended -> {
          try {
            folder.close();
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        };
    TaskContext.get().addTaskCompletionListener(remover);
    return folder;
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
