package dev.dovetail.spark.internal;

import dev.dovetail.iceberg.internal.rewrite.ImpliedPartitions;
import java.util.List;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;

/** How the work on one group is divided into tasks. */
sealed interface Layout {
  /** The files of each task that reads some. */
  List<List<FileScanTask>> slices();

  default List<FileScanTask> files() {
    return slices().stream().flatMap(List::stream).toList();
  }

  /** The tasks of its widest stage. */
  default int mostTasks() {
    return slices().size();
  }

  /** One task, which does just what the command line would. */
  record Whole(List<FileScanTask> files) implements Layout {
    @Override
    public List<List<FileScanTask>> slices() {
      return List.of(files);
    }
  }

  /** Tasks that each turn their own files into new ones. */
  record Sliced(List<List<FileScanTask>> slices) implements Layout {}

  /**
   * Tasks that send their rows on to others.
   *
   * @param byRange whether each destination gets a range of the order, rather than some partitions
   */
  record Shuffled(List<List<FileScanTask>> slices, int destinations, boolean byRange)
      implements Layout {
    @Override
    public int mostTasks() {
      return Math.max(slices.size(), destinations);
    }
  }

  /**
   * Chooses the layouts of a run's groups.
   *
   * @param compressionFactor the expected size of sorted rows, relative to their present files
   */
  record Rules(
      PartitionSpec output,
      long target,
      boolean sorts,
      long shuffleOver,
      double compressionFactor) {
    /** A shuffle has a fragment for each pair of tasks, and tiny ones are mostly footers. */
    private static final double LEAST_FRAGMENT = 1 << 20;

    /** With so few tasks on each side, the size of the fragments does not matter. */
    private static final double FEW_TASKS = 16;

    Layout of(List<FileScanTask> files) {
      List<ImpliedPartitions.Part> partitions = ImpliedPartitions.of(files, output);
      if (!sorts && !partitions.isEmpty()) {
        List<List<FileScanTask>> slices =
            partitions.stream().flatMap(part -> Slices.of(part.tasks(), target).stream()).toList();
        return slices.size() == 1 ? new Whole(files) : new Sliced(slices);
      }
      double bytes = (double) Slices.bytes(files);
      double mostTasks = Math.max(FEW_TASKS, Math.sqrt(bytes / LEAST_FRAGMENT));
      int destinations =
          (int) Math.round(Math.min(mostTasks, bytes * compressionFactor / (double) target));
      if (bytes <= (double) shuffleOver || destinations < 2) {
        return new Whole(files);
      }
      return new Shuffled(
          Slices.of(files, Math.max(target, (long) (bytes / mostTasks))),
          destinations,
          partitions.size() == 1);
    }
  }
}
