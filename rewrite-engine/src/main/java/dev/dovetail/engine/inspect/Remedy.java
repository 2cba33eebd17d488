package dev.dovetail.engine.inspect;

import dev.dovetail.format.meta.Codec;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a compaction must be asked for, beyond its defaults.
 *
 * @param decodeAll only decoding every value gives statistics and indexes that the inputs lack
 * @param tableOptions options of {@code rewrite_data_files}
 */
public record Remedy(
    @Nullable Codec codec,
    boolean mergeSchemas,
    boolean decodeAll,
    Map<String, String> tableOptions) {
  public static final Remedy COMPACT = new Remedy(null, false, false, Map.of());
  static final Remedy MERGE_SCHEMAS = new Remedy(null, true, false, Map.of());
  static final Remedy DECODE_ALL = new Remedy(null, false, true, Map.of());

  static Remedy codec(Codec codec) {
    return new Remedy(codec, false, false, Map.of());
  }

  public static Remedy tableOption(String key, String value) {
    return new Remedy(null, false, false, Map.of(key, value));
  }

  /** The one compaction that does both. */
  public Remedy and(Remedy other) {
    Map<String, String> options = new TreeMap<>(other.tableOptions);
    options.putAll(tableOptions);
    return new Remedy(
        codec != null ? codec : other.codec,
        mergeSchemas || other.mergeSchemas,
        decodeAll || other.decodeAll,
        options);
  }
}
