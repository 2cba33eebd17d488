package dev.dovetail.engine.folder.internal.keys;

import dev.dovetail.engine.folder.internal.schema.Node;
import dev.dovetail.format.schema.LogicalType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What is known of the keys that have no {@link Dialect}. */
final class KnownKeys {
  static final String SPARK_VERSION = "org.apache.spark.version";
  static final Set<String> AVRO_SCHEMAS = Set.of("parquet.avro.schema", "avro.schema");

  /**
   * Readers shift dates and timestamps, or take rows for deletes, by these keys or their absence.
   */
  static final Set<String> CHANGE_VALUES =
      Set.of(
          "org.apache.spark.legacyDateTime",
          "org.apache.spark.legacyINT96",
          "org.apache.spark.timeZone",
          "writer.time.zone",
          "writer.date.proleptic",
          "writer.zone.conversion.legacy",
          "is.date.correct",
          "delete-type",
          "delete-field-ids");

  /** Hudi prunes files by these, and they cannot be worked out for other rows. */
  static final Set<String> SUMMARIES =
      Set.of(
          "hoodie_min_record_key",
          "hoodie_max_record_key",
          "hoodie_bloom_filter_type_code",
          "org.apache.hudi.bloomfilter",
          "com.uber.hoodie.bloomfilter");

  private static final Set<String> SCHEMA_COPIES =
      Set.of(
          "iceberg.schema",
          "parquet.proto.class",
          "parquet.proto.descriptor",
          "thrift.class",
          "thrift.descriptor",
          "pig.schema",
          "huggingface",
          "r");

  private static final String CRS_PREFIX = "projjson:";

  private static final Pattern ORDER_WORD =
      Pattern.compile(
          "(?i)(?<![a-z])(is)?(sort|z-?order|hilbert|cluster(ed|ing)|order(ed)?[^a-z]?by|row[^a-z]?order)");

  private KnownKeys() {}

  /** No writer's key for that is standard, so this goes by the words in a key's name. */
  static boolean describesOrder(String key) {
    return ORDER_WORD.matcher(key).find();
  }

  static boolean copiesSchema(String key) {
    return SCHEMA_COPIES.contains(key)
        || AVRO_SCHEMAS.contains(key)
        || key.startsWith("dremio.arrow.schema");
  }

  /**
   * Spark compares versions as text. Dates changed calendar in 3.0, and INT96 timestamps in 3.1.
   */
  static String sparkCalendar(@Nullable String version) {
    if (version == null) {
      return "unmarked";
    }
    return version.compareTo("3.0.0") < 0
        ? "legacy"
        : version.compareTo("3.1.0") < 0 ? "legacy INT96" : "corrected";
  }

  /** For each geospatial leaf whose coordinate system is kept in a key, that key. */
  static Map<List<String>, String> crsKeys(Node root) {
    Map<List<String>, String> keys = new HashMap<>();
    collectCrsKeys(root, List.of(), keys);
    return keys;
  }

  private static void collectCrsKeys(Node node, List<String> path, Map<List<String>, String> keys) {
    for (Node child : node.children()) {
      collectCrsKeys(child, Node.path(path, child.name()), keys);
    }
    LogicalType type =
        node.kind() == Node.Kind.LEAF ? node.leaf().logicalType() : LogicalType.Simple.NONE;
    String crs =
        type instanceof LogicalType.Geometry geometry
            ? geometry.crs()
            : type instanceof LogicalType.Geography geography ? geography.crs() : null;
    if (crs != null && crs.startsWith(CRS_PREFIX)) {
      keys.put(path, crs.substring(CRS_PREFIX.length()));
    }
  }
}
