package dev.dovetail.engine.internal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * Where the rows of a part lie in the order, as found by reading their keys.
 *
 * @param fences if the rows are sorted, the key of the first in each block; else the least key
 */
record Extent(
    SortPart part,
    boolean isSorted,
    long blockRows,
    List<byte[]> fences,
    byte[] greatest,
    int firstBucket,
    int lastBucket) {

  /**
   * A place in the order of all rows. Of rows with equal keys, those of earlier parts come first.
   */
  record Place(byte[] key, int part) implements Comparable<Place> {
    @Override
    public int compareTo(Place other) {
      int byKey = Arrays.compareUnsigned(key, other.key);
      return byKey != 0 ? byKey : Integer.compare(part, other.part);
    }
  }

  boolean isLocal() {
    return part.input().file.isLocal();
  }

  byte[] least() {
    return fences.get(0);
  }

  /** Whether its rows all belong after those of an earlier part. */
  boolean follows(Extent earlier) {
    return Arrays.compareUnsigned(earlier.greatest, least()) <= 0;
  }

  static List<SortPart> parts(List<Extent> extents) {
    return extents.stream().map(Extent::part).toList();
  }

  /** The most that overlap at any one place. */
  static int depth(List<Extent> extents) {
    List<Place> starts = new ArrayList<>();
    List<Place> ends = new ArrayList<>();
    for (int i = 0; i < extents.size(); i++) {
      starts.add(new Place(extents.get(i).least(), i));
      ends.add(new Place(extents.get(i).greatest, i));
    }
    Collections.sort(starts);
    Collections.sort(ends);
    int depth = 0;
    for (int started = 0, ended = 0; started < starts.size(); started++) {
      while (ends.get(ended).compareTo(starts.get(started)) < 0) {
        ended++;
      }
      depth = Math.max(depth, started + 1 - ended);
    }
    return depth;
  }
}
