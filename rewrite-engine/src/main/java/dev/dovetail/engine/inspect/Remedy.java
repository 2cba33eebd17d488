package dev.dovetail.engine.inspect;

import dev.dovetail.format.meta.Codec;
import org.jspecify.annotations.Nullable;

/**
 * What a compaction must be asked for, beyond its defaults.
 *
 * @param decodeAll only decoding every value gives statistics and indexes that the inputs lack
 */
public record Remedy(@Nullable Codec codec, boolean mergeSchemas, boolean decodeAll) {
  static final Remedy COMPACT = new Remedy(null, false, false);
  static final Remedy MERGE_SCHEMAS = new Remedy(null, true, false);
  static final Remedy DECODE_ALL = new Remedy(null, false, true);

  Remedy and(Remedy other) {
    return new Remedy(
        codec != null ? codec : other.codec,
        mergeSchemas || other.mergeSchemas,
        decodeAll || other.decodeAll);
  }
}
