package dev.dovetail.format.meta;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The optional parts of a chunk's metadata that a rewrite carries or combines, but never builds.
 */
public record ChunkExtras(
    @Nullable SizeStatistics sizes,
    @Nullable GeospatialStatistics geospatial,
    Map<String, @Nullable String> keyValues) {
  public static final ChunkExtras NONE = new ChunkExtras(null, null, Map.of());

  /** What holds for the values of both chunks together. */
  public ChunkExtras merge(ChunkExtras other) {
    Map<String, @Nullable String> common = keyValues;
    if (!keyValues.isEmpty()) {
      common = new LinkedHashMap<>(keyValues);
      common.entrySet().retainAll(other.keyValues.entrySet());
    }
    return new ChunkExtras(
        sizes == null || other.sizes == null ? null : sizes.merge(other.sizes),
        geospatial == null || other.geospatial == null ? null : geospatial.merge(other.geospatial),
        common);
  }
}
