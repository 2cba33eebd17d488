package dev.dovetail.format.meta;

import dev.dovetail.format.schema.ValueOrder;
import org.jspecify.annotations.Nullable;

/**
 * What is known of the values in a page or chunk. Unknown plus anything is unknown.
 *
 * @param boundsKnown whether {@code bounds} covers every value that is neither null nor NaN
 * @param bounds null if unknown, or if there is no such value
 * @param nullCount levels below the maximum definition level, or {@link #UNKNOWN_COUNT}
 * @param nanCount or {@link #UNKNOWN_COUNT}
 */
public record Statistics(
    boolean boundsKnown, @Nullable Bounds bounds, long nullCount, long nanCount) {
  public static final long UNKNOWN_COUNT = -1;
  public static final Statistics UNKNOWN =
      new Statistics(false, null, UNKNOWN_COUNT, UNKNOWN_COUNT);

  /** The statistics of no values at all, from which a merge starts. */
  public static final Statistics EMPTY = new Statistics(true, null, 0, 0);

  public Statistics merge(Statistics other, ValueOrder order) {
    boolean known = boundsKnown && other.boundsKnown;
    Bounds all =
        bounds == null
            ? other.bounds
            : other.bounds == null ? bounds : bounds.union(other.bounds, order);
    return new Statistics(
        known,
        known ? all : null,
        sumIfKnown(nullCount, other.nullCount),
        sumIfKnown(nanCount, other.nanCount));
  }

  static long sumIfKnown(long a, long b) {
    return a < 0 || b < 0 ? UNKNOWN_COUNT : a + b;
  }

  /** The bounds that readers may see. Some lose NaN rows when they prune by bounds without NaN. */
  public @Nullable Bounds publishedBounds() {
    return nanCount > 0 ? null : bounds;
  }
}
