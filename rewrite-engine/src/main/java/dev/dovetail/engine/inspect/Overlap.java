package dev.dovetail.engine.inspect;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How the ranges of some items overlap. Ranges that only touch do not, so the files of a sorted
 * column lie one deep even where a value runs on from one into the next.
 *
 * @param <T> the items, such as files
 */
public final class Overlap<T> {
  /** By lower end. Each overlaps the following ones up to its entry in {@link #ends}. */
  private final List<T> items;

  private final int[] ends;
  private final int[] depthAtStart;

  /** A range of values. A null end is unknown, and so lies beyond every value. */
  public record Range<V>(@Nullable V lower, @Nullable V upper) {
    /** The least range that holds both. */
    public Range<V> span(Range<V> other, Comparator<? super V> order) {
      return new Range<>(
          lower == null || other.lower == null
              ? null
              : order.compare(lower, other.lower) <= 0 ? lower : other.lower,
          upper == null || other.upper == null
              ? null
              : order.compare(upper, other.upper) >= 0 ? upper : other.upper);
    }

    public boolean precedes(Range<V> other, Comparator<? super V> order) {
      return upper != null && other.lower != null && order.compare(upper, other.lower) <= 0;
    }

    public boolean overlaps(Range<V> other, Comparator<? super V> order) {
      return !precedes(other, order) && !other.precedes(this, order);
    }

    /** By lower ends, and then by upper ones. */
    public static <V> Comparator<Range<V>> ascending(Comparator<? super V> order) {
      Comparator<V> lowers = Comparator.nullsFirst(order);
      Comparator<V> uppers = Comparator.nullsLast(order);
      return (a, b) -> {
        int byLower = lowers.compare(a.lower, b.lower);
        return byLower != 0 ? byLower : uppers.compare(a.upper, b.upper);
      };
    }
  }

  private Overlap(List<T> items, int[] ends) {
    this.items = items;
    this.ends = ends;
    depthAtStart = new int[ends.length];
    int[] ending = new int[ends.length + 1];
    for (int i = 0, depth = 0; i < ends.length; i++) {
      depth += 1 - ending[i];
      depthAtStart[i] = depth;
      ending[ends[i]]++;
    }
  }

  public static <T, V> Overlap<T> of(
      Collection<T> items, Function<T, Range<V>> range, Comparator<? super V> order) {
    List<T> sorted = new ArrayList<>(items);
    sorted.sort(Comparator.comparing(range, Range.<V>ascending(order)));
    List<Range<V>> ranges = sorted.stream().map(range).toList();
    int[] ends = new int[ranges.size()];
    for (int i = 0; i < ends.length; i++) {
      Range<V> mine = ranges.get(i);
      ends[i] = firstWhere(i + 1, ends.length, next -> mine.precedes(ranges.get(next), order));
    }
    return new Overlap<>(sorted, ends);
  }

  /** For a test that is false up to some point and true from there on. */
  private static int firstWhere(int from, int to, IntPredicate test) {
    while (from < to) {
      int middle = (from + to) >>> 1;
      if (test.test(middle)) {
        to = middle;
      } else {
        from = middle + 1;
      }
    }
    return from;
  }

  /** The most ranges that cover one value within an item's range, averaged over the items. */
  public double meanDepth() {
    // Of the starts from i on, those that are deeper than all before them; the nearest is on top.
    int[] peaks = new int[ends.length];
    int size = 0;
    long sum = 0;
    for (int i = ends.length - 1; i >= 0; i--) {
      while (size > 0 && depthAtStart[peaks[size - 1]] <= depthAtStart[i]) {
        size--;
      }
      peaks[size++] = i;
      int end = ends[i];
      sum += depthAtStart[peaks[firstWhere(0, size, peak -> peaks[peak] < end)]];
    }
    return (double) sum / Math.max(1, ends.length);
  }

  /** The largest set of items whose ranges all cover one value. */
  public List<T> deepest() {
    int at = 0;
    for (int i = 0; i < ends.length; i++) {
      at = depthAtStart[i] > depthAtStart[at] ? i : at;
    }
    int peak = at;
    return where(i -> i <= peak && ends[i] > peak);
  }

  /** The items that each overlap more than {@code count} others. */
  public List<T> overlappingMoreThan(int count) {
    return where(i -> depthAtStart[i] - 1 + ends[i] - i - 1 > count);
  }

  private List<T> where(IntPredicate test) {
    return IntStream.range(0, ends.length).filter(test).mapToObj(items::get).toList();
  }

  /** The items in order, cut wherever no range reaches across. */
  public List<List<T>> clusters() {
    List<List<T>> clusters = new ArrayList<>();
    for (int i = 0, from = 0, reach = 0; i < ends.length; i++) {
      reach = Math.max(reach, ends[i]);
      if (reach == i + 1) {
        clusters.add(items.subList(from, reach));
        from = reach;
      }
    }
    return clusters;
  }

  /** The heaviest set of items of which no two overlap. */
  public List<T> heaviestChain(ToLongFunction<T> weight) {
    long[] best = new long[ends.length + 1];
    for (int i = ends.length - 1; i >= 0; i--) {
      best[i] = Math.max(best[i + 1], weight.applyAsLong(items.get(i)) + best[ends[i]]);
    }
    List<T> chain = new ArrayList<>();
    for (int i = 0; i < ends.length; ) {
      if (best[i] == weight.applyAsLong(items.get(i)) + best[ends[i]]) {
        chain.add(items.get(i));
        i = ends[i];
      } else {
        i++;
      }
    }
    return chain;
  }
}
