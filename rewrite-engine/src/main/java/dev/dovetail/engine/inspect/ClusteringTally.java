package dev.dovetail.engine.inspect;

import dev.dovetail.engine.inspect.Overlap.Range;
import dev.dovetail.format.read.ParquetFile;
import dev.dovetail.format.schema.Column;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gathers bounds for the {@link Clustering} of each column. Past a limit it keeps those of every
 * second file, then of every fourth, and so on.
 *
 * @param <K> what a column is known by
 */
final class ClusteringTally<K> {
  private static final int MOST_RANGES = 200_000;

  private final Map<K, List<FileRanges>> columns = new HashMap<>();
  private long held;
  private int halvings;

  /**
   * One column of a file.
   *
   * @param draw how many halvings the file outlasts
   */
  private record FileRanges(Object partition, int draw, List<Range<Scalar>> rowGroups) {
    Range<Scalar> span() {
      return rowGroups.stream().reduce((a, b) -> a.span(b, Scalar::compare)).orElseThrow();
    }
  }

  /**
   * Takes in a file. Chunks of nulls alone have no range, and do not count.
   *
   * @param keys one for each of its columns
   */
  void add(ParquetFile file, Object partition, List<K> keys) {
    long random = new SplittableRandom(file.file().name().hashCode()).nextLong();
    int draw = Long.numberOfTrailingZeros(random);
    if (draw < halvings) {
      return;
    }
    for (Column column : file.footer().schema().columns()) {
      ColumnValues values = new ColumnValues(column);
      List<Range<Scalar>> ranges =
          file.footer().rowGroups().stream()
              .map(group -> group.chunks().get(column.index()))
              .filter(chunk -> chunk.valueCount() > Math.max(0, chunk.statistics().nullCount()))
              .map(values::range)
              .toList();
      if (values.isOrdered() && !ranges.isEmpty()) {
        columns
            .computeIfAbsent(keys.get(column.index()), key -> new ArrayList<>())
            .add(new FileRanges(partition, draw, ranges));
        held += ranges.size();
      }
    }
    if (held > MOST_RANGES && hasManyFiles()) {
      halve();
    }
  }

  /** A few huge files would leave no sample. */
  private boolean hasManyFiles() {
    return columns.values().stream().anyMatch(files -> files.size() > Long.SIZE);
  }

  private void halve() {
    halvings++;
    held = 0;
    for (List<FileRanges> files : columns.values()) {
      files.removeIf(file -> file.draw < halvings);
      files.forEach(file -> held += file.rowGroups.size());
    }
  }

  /** Null if the column has no order or no values. */
  @Nullable Clustering of(K column) {
    Collection<List<FileRanges>> partitions =
        columns.getOrDefault(column, List.of()).stream()
            .collect(Collectors.groupingBy(FileRanges::partition))
            .values();
    return partitions.isEmpty()
        ? null
        : new Clustering(
            depth(partitions, file -> Stream.of(file.span())),
            depth(partitions, file -> file.rowGroups.stream()),
            halvings > 0);
  }

  private double depth(
      Collection<List<FileRanges>> partitions, Function<FileRanges, Stream<Range<Scalar>>> parts) {
    double sum = 0;
    long count = 0;
    for (List<FileRanges> files : partitions) {
      List<Range<Scalar>> ranges = files.stream().flatMap(parts).toList();
      sum += ranges.size() * Overlap.of(ranges, range -> range, Scalar::compare).meanDepth();
      count += ranges.size();
    }
    return 1 + Math.scalb(sum / (double) count - 1, halvings);
  }
}
