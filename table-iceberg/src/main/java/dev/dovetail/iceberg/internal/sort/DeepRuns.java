package dev.dovetail.iceberg.internal.sort;

import dev.dovetail.engine.inspect.Overlap;
import dev.dovetail.engine.inspect.Overlap.Range;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;

/**
 * Decides which runs to merge where too many overlap. The smallest go first, and a larger one joins
 * only when merging again and again beneath it has cost about as much as rewriting it will.
 */
final class DeepRuns {
  /** A larger run never joins a merge that is over this many times smaller. */
  private static final double LARGEST_RATIO = 16;

  /** Over tens to thousands of additions, values from 2 to 4 rewrite about equally little. */
  private static final double PATIENCE = 3;

  private final List<KeyAxis> axes;
  private final ClusteringRules rules;

  /** A part of an axis that a run covers without a gap. */
  private record Stretch(List<PlacedFile> run, Range<KeyAxis.Point> range) {}

  DeepRuns(List<KeyAxis> axes, ClusteringRules rules) {
    this.axes = axes;
    this.rules = rules;
  }

  /**
   * Files to add to the new run, or none if no value lies in too many runs.
   *
   * @param newRun the files picked so far, whose rows may end up anywhere between their bounds
   */
  List<PlacedFile> next(Collection<List<PlacedFile>> runs, List<PlacedFile> newRun) {
    for (KeyAxis axis : axes) {
      List<Stretch> stretches = new ArrayList<>();
      for (List<PlacedFile> run : runs) {
        for (List<PlacedFile> cluster : PlacedFile.overlap(run, axis).clusters()) {
          stretches.add(new Stretch(run, PlacedFile.span(cluster, axis)));
        }
      }
      if (!newRun.isEmpty()) {
        stretches.add(new Stretch(newRun, PlacedFile.span(newRun, axis)));
      }
      List<Stretch> deepest = Overlap.of(stretches, Stretch::range, axis).deepest();
      if (deepest.size() > rules.maxDepth()) {
        return filesToMerge(deepest.stream().map(Stretch::run).toList(), newRun, axis);
      }
    }
    return List.of();
  }

  private List<PlacedFile> filesToMerge(
      List<List<PlacedFile>> overlapping, List<PlacedFile> newRun, KeyAxis axis) {
    List<List<PlacedFile>> runs = new ArrayList<>(overlapping);
    runs.sort(Comparator.comparingLong(run -> run.equals(newRun) ? 0 : PlacedFile.bytes(run)));
    // A merge that the limit cut short would leave more runs than it found, and so never end.
    for (int count = runsToMerge(runs.stream().mapToLong(PlacedFile::bytes).toArray());
        count > 1;
        count--) {
      List<PlacedFile> files = filesOf(runs.subList(0, count), newRun, axis);
      if (newRun.size() + files.size() <= rules.maxFiles()) {
        return files;
      }
    }
    return List.of();
  }

  private List<PlacedFile> filesOf(
      List<List<PlacedFile>> runs, List<PlacedFile> newRun, KeyAxis axis) {
    int count = runs.size();
    List<PlacedFile> files = new ArrayList<>();
    runs.subList(0, count - 1).forEach(files::addAll);
    Range<KeyAxis.Point> reach = PlacedFile.span(files, axis);
    for (List<PlacedFile> stretch : PlacedFile.overlap(runs.get(count - 1), axis).clusters()) {
      // Under a key sort, the largest run's files beyond the others would come out as they are.
      if (rules.order().isCurve() || PlacedFile.span(stretch, axis).overlaps(reach, axis)) {
        files.addAll(stretch);
      }
    }
    files.removeAll(new HashSet<>(newRun));
    return files.isEmpty() ? runs.get(count - 1) : files;
  }

  /**
   * Gathering n additions in k runs rewrites each about n^(1/k) times, which is the measure of what
   * the merged runs have cost.
   */
  private int runsToMerge(long[] sizes) {
    int count = sizes.length - rules.maxDepth() + 1;
    double merged = (double) Arrays.stream(sizes, 0, count).sum();
    for (int beneath = 1; count < sizes.length; beneath++) {
      double ratio = Math.pow(merged / (double) Math.max(1, sizes[0]), 1.0 / beneath) / PATIENCE;
      if ((double) sizes[count] > merged * Math.min(LARGEST_RATIO, Math.max(1, ratio))) {
        break;
      }
      merged += (double) sizes[count++];
    }
    return count;
  }
}
