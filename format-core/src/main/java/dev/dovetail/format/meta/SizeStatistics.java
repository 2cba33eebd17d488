package dev.dovetail.format.meta;

import java.util.ArrayList;
import java.util.List;

/** A chunk's decoded bytes (-1 if unknown) and level histograms (empty if unknown). */
public record SizeStatistics(
    long unencodedBytes, List<Long> repetitionHistogram, List<Long> definitionHistogram) {

  SizeStatistics merge(SizeStatistics other) {
    return new SizeStatistics(
        Statistics.sumIfKnown(unencodedBytes, other.unencodedBytes),
        sum(repetitionHistogram, other.repetitionHistogram),
        sum(definitionHistogram, other.definitionHistogram));
  }

  private static List<Long> sum(List<Long> a, List<Long> b) {
    if (a.size() != b.size()) {
      return List.of();
    }
    List<Long> sums = new ArrayList<>(a.size());
    for (int i = 0; i < a.size(); i++) {
      sums.add(a.get(i) + b.get(i));
    }
    return sums;
  }
}
