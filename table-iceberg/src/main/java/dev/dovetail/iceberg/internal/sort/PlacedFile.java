package dev.dovetail.iceberg.internal.sort;

import dev.dovetail.engine.inspect.Overlap;
import dev.dovetail.engine.inspect.Overlap.Range;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.FileScanTask;
import org.jspecify.annotations.Nullable;

/**
 * A data file, with what its manifest entry says of its place in an order. Equal only to itself.
 */
final class PlacedFile {
  private final FileScanTask task;
  private final @Nullable RunMark mark;
  private final Map<KeyAxis, Range<KeyAxis.Point>> ranges = new HashMap<>(2);

  PlacedFile(FileScanTask task, List<KeyAxis> axes) {
    this.task = task;
    this.mark = RunMark.find(task.file().location());
    axes.forEach(axis -> ranges.put(axis, axis.range(task)));
  }

  FileScanTask task() {
    return task;
  }

  @Nullable RunMark mark() {
    return mark;
  }

  long bytes() {
    return task.file().fileSizeInBytes();
  }

  Range<KeyAxis.Point> range(KeyAxis axis) {
    return Objects.requireNonNull(ranges.get(axis));
  }

  static long bytes(Collection<PlacedFile> files) {
    return files.stream().mapToLong(PlacedFile::bytes).sum();
  }

  static Overlap<PlacedFile> overlap(Collection<PlacedFile> files, KeyAxis axis) {
    return Overlap.of(files, file -> file.range(axis), axis);
  }

  /** The range that one or more files reach over together. */
  static Range<KeyAxis.Point> span(Collection<PlacedFile> files, KeyAxis axis) {
    return files.stream()
        .map(file -> file.range(axis))
        .reduce((a, b) -> a.span(b, axis))
        .orElseThrow();
  }
}
