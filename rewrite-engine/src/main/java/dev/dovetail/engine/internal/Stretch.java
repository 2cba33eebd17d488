package dev.dovetail.engine.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Parts that between them hold all rows of one range of the order.
 *
 * @param isCopied whether they are sorted, do not overlap and lie in one bucket. They are then
 *     listed in the order of their keys, and else in that of the inputs
 */
record Stretch(List<Extent> extents, boolean isCopied) {
  /**
   * Divides parts into stretches, in the order of their keys.
   *
   * @param leastCopied the stored size from which a stretch is worth row groups of its own
   */
  static List<Stretch> of(List<Extent> extents, long leastCopied) {
    List<List<Integer>> clusters = clusters(extents);
    List<Stretch> stretches = new ArrayList<>();
    List<Integer> gathered = new ArrayList<>();
    int lastBucket = -1;
    for (int next = 0; next < clusters.size(); ) {
      int first = next;
      int bucket = extents.get(clusters.get(first).get(0)).firstBucket();
      List<Extent> copyable = new ArrayList<>();
      while (next < clusters.size() && isCopyable(clusters.get(next), extents, bucket)) {
        copyable.add(extents.get(clusters.get(next++).get(0)));
      }
      next = Math.max(next, first + 1);
      boolean fillsBucket =
          lastBucket < bucket
              && (next == clusters.size()
                  || extents.get(clusters.get(next).get(0)).firstBucket() > bucket);
      double size = SortPart.sum(Extent.parts(copyable), SortPart::storedBytes);
      if (!copyable.isEmpty() && (fillsBucket || size >= (double) leastCopied)) {
        addGathered(gathered, extents, stretches);
        stretches.add(new Stretch(copyable, true));
      } else {
        clusters.subList(first, next).forEach(gathered::addAll);
      }
      for (int part : clusters.get(next - 1)) {
        lastBucket = Math.max(lastBucket, extents.get(part).lastBucket());
      }
    }
    addGathered(gathered, extents, stretches);
    return stretches;
  }

  private static boolean isCopyable(List<Integer> cluster, List<Extent> extents, int bucket) {
    Extent only = extents.get(cluster.get(0));
    return cluster.size() == 1
        && only.isSorted()
        && only.firstBucket() == bucket
        && only.lastBucket() == bucket;
  }

  private static void addGathered(List<Integer> parts, List<Extent> extents, List<Stretch> to) {
    if (!parts.isEmpty()) {
      to.add(new Stretch(parts.stream().sorted().map(extents::get).toList(), false));
      parts.clear();
    }
  }

  /** The sets of parts that overlap, directly or through others, each from its least key on. */
  private static List<List<Integer>> clusters(List<Extent> extents) {
    List<Extent.Place> starts =
        IntStream.range(0, extents.size())
            .mapToObj(part -> new Extent.Place(extents.get(part).least(), part))
            .sorted()
            .toList();
    List<List<Integer>> clusters = new ArrayList<>();
    Extent.Place reach = null;
    for (Extent.Place start : starts) {
      if (reach == null || reach.compareTo(start) < 0) {
        clusters.add(new ArrayList<>());
      }
      clusters.get(clusters.size() - 1).add(start.part());
      Extent.Place end = new Extent.Place(extents.get(start.part()).greatest(), start.part());
      reach = reach == null || reach.compareTo(end) < 0 ? end : reach;
    }
    return clusters;
  }
}
