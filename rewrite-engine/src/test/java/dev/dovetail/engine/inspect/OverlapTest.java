package dev.dovetail.engine.inspect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.dovetail.engine.inspect.Overlap.Range;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OverlapTest {
  private static Overlap<Range<Integer>> of(List<Range<Integer>> ranges) {
    return Overlap.of(ranges, range -> range, Comparator.<Integer>naturalOrder());
  }

  @Test
  void rangesThatOnlyTouchLieOneDeep() {
    Overlap<Range<Integer>> sorted =
        of(List.of(new Range<>(5, 9), new Range<>(5, 5), new Range<>(5, 5), new Range<>(1, 5)));

    assertThat(sorted.meanDepth()).isEqualTo(1);
    assertThat(sorted.clusters()).hasSize(4);
  }

  @Test
  void anUnknownRangeOverlapsAll() {
    Overlap<Range<Integer>> overlap =
        of(List.of(new Range<>(1, 2), new Range<>(null, null), new Range<>(3, 4)));

    assertThat(overlap.meanDepth()).isEqualTo(2);
    assertThat(overlap.overlappingMoreThan(1)).containsExactly(new Range<>(null, null));
    assertThat(overlap.heaviestChain(range -> 1))
        .containsExactly(new Range<>(1, 2), new Range<>(3, 4));
  }

  @Test
  void depthsAreThoseOfCountingAtEveryValue() {
    Random random = new Random(7);
    for (int round = 0; round < 300; round++) {
      List<Range<Integer>> ranges =
          random
              .ints(1 + random.nextInt(25), 0, 40)
              .mapToObj(lower -> new Range<>(lower, lower + 1 + random.nextInt(12)))
              .toList();
      int[] covering = new int[60];
      ranges.forEach(it -> IntStream.range(it.lower(), it.upper()).forEach(at -> covering[at]++));
      double mean =
          ranges.stream()
              .mapToInt(it -> Arrays.stream(covering, it.lower(), it.upper()).max().orElseThrow())
              .average()
              .orElseThrow();

      assertThat(of(ranges).meanDepth()).isCloseTo(mean, within(1e-9));
      assertThat(of(ranges).deepest()).hasSize(Arrays.stream(covering).max().orElseThrow());
    }
  }
}
