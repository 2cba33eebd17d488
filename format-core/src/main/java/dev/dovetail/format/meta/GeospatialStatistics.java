package dev.dovetail.format.meta;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The box around a chunk's geometries, and their type codes (empty if unknown). */
public record GeospatialStatistics(@Nullable Box box, List<Integer> types) {

  /** One axis of a box. On x, a minimum above the maximum wraps around the antimeridian. */
  public record Extent(double min, double max) {
    private static @Nullable Extent union(@Nullable Extent a, @Nullable Extent b) {
      // Written so that a NaN fails the test too.
      boolean ordinary = a != null && b != null && a.min <= a.max && b.min <= b.max;
      return ordinary && a != null && b != null
          ? new Extent(Math.min(a.min, b.min), Math.max(a.max, b.max))
          : null;
    }
  }

  public record Box(Extent x, Extent y, @Nullable Extent z, @Nullable Extent m) {
    private @Nullable Box union(Box other) {
      Extent allX = Extent.union(x, other.x);
      Extent allY = Extent.union(y, other.y);
      return allX == null || allY == null
          ? null
          : new Box(allX, allY, Extent.union(z, other.z), Extent.union(m, other.m));
    }
  }

  GeospatialStatistics merge(GeospatialStatistics other) {
    Set<Integer> allTypes = new TreeSet<>();
    if (!types.isEmpty() && !other.types.isEmpty()) {
      allTypes.addAll(types);
      allTypes.addAll(other.types);
    }
    return new GeospatialStatistics(
        box == null || other.box == null ? null : box.union(other.box), List.copyOf(allTypes));
  }
}
