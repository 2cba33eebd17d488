package dev.dovetail.iceberg.internal.sort;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds, among files that other writers made, those whose bounds show them to be clustered. */
final class FoundRun {
  /** Files in a row stay if what overlaps them is only a small addition. */
  private static final double LEAST_SHARE = 0.75;

  /** How much deeper than an even grid the files of a curve may lie. */
  private static final double GRID_TOLERANCE = 1.35;

  private static final int SMALLEST_GRID = 4;

  private FoundRun() {}

  /** For a key sort: files of which no two overlap. */
  static List<PlacedFile> inRow(List<PlacedFile> files, KeyAxis axis) {
    List<PlacedFile> found = new ArrayList<>();
    for (List<PlacedFile> cluster : PlacedFile.overlap(files, axis).clusters()) {
      List<PlacedFile> chain = PlacedFile.overlap(cluster, axis).heaviestChain(PlacedFile::bytes);
      if (cluster.size() == 1
          || (chain.size() > 1
              && PlacedFile.bytes(chain) >= LEAST_SHARE * (double) PlacedFile.bytes(cluster))) {
        found.addAll(chain);
      }
    }
    return found;
  }

  /** For a curve: files that a filter on any one key skips about as well as the cells of a grid. */
  static List<PlacedFile> inGrid(List<PlacedFile> files, List<KeyAxis> axes) {
    Set<PlacedFile> wide = new HashSet<>(files);
    for (KeyAxis axis : axes) {
      wide.retainAll(
          new HashSet<>(PlacedFile.overlap(files, axis).overlappingMoreThan(files.size() / 2)));
    }
    List<PlacedFile> cells = files.stream().filter(file -> !wide.contains(file)).toList();
    double evenDepth = Math.pow(cells.size(), 1 - 1.0 / axes.size());
    double mostDepth = Math.min(GRID_TOLERANCE * evenDepth, cells.size() / 2.0);
    boolean isGrid =
        cells.size() >= SMALLEST_GRID
            && axes.stream()
                .allMatch(axis -> PlacedFile.overlap(cells, axis).meanDepth() <= mostDepth);
    return isGrid ? cells : List.of();
  }
}
