package dev.dovetail.spark.internal;

import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.FileScanTask;

/** Cuts a group into runs of whole files, one for each task. */
final class Slices {
  private Slices() {}

  /**
   * Runs of about {@code size} bytes, in order. What is left at the end is shared out if that keeps
   * them within a tenth of the size, and is a run of its own if not.
   */
  static List<List<FileScanTask>> of(List<FileScanTask> files, long size) {
    double left = (double) bytes(files);
    List<List<FileScanTask>> slices = new ArrayList<>();
    for (int start = 0, end; start < files.size(); start = end) {
      double even = left / Math.max(1, Math.floor(left / (double) size));
      double wanted = even <= 1.1 * (double) size ? even : (double) size;
      double taken = length(files.get(start));
      for (end = start + 1; end < files.size(); end++) {
        double next = length(files.get(end));
        // Two files that are each too small do not become one that is still too small.
        if (taken >= 0.8 * (double) size && taken + next / 2 > wanted) {
          break;
        }
        taken += next;
      }
      slices.add(List.copyOf(files.subList(start, end)));
      left -= taken;
    }
    return slices;
  }

  static long bytes(List<FileScanTask> files) {
    return files.stream().mapToLong(task -> task.file().fileSizeInBytes()).sum();
  }

  private static double length(FileScanTask task) {
    return (double) task.file().fileSizeInBytes();
  }
}
