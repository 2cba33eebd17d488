package dev.dovetail.engine.folder.internal.keys;

import dev.dovetail.engine.folder.internal.schema.Node;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A key that describes a file's fields in another system's terms. Any method may throw {@link
 * UnusableKeyException}; the value is then treated as opaque.
 */
interface Dialect {
  /** A key's value, and the schema of the file that has it. */
  record Copy(String value, Node schema) {}

  /** The value of one output. */
  interface Draft {
    /** Takes in an input's value, which is null if it lacks the key. */
    default void add(@Nullable String value, Node schema, long rowCount) {}

    /** Says, before any input is added, that rows leave their order. */
    default void reorder() {}

    /** Null if the key has nothing left to say. */
    @Nullable String finish(long rowCount);
  }

  /** Null for any other key. A dialect's libraries are loaded only once its key is met. */
  static @Nullable Dialect of(String key) {
    return switch (key) {
      case "ARROW:schema" -> new ArrowDialect();
      case "org.apache.spark.sql.parquet.row.metadata" -> new SparkDialect();
      case "pandas" -> new PandasDialect();
      case "geo" -> new GeoDialect();
      default -> null;
    };
  }

  /**
   * What readers learn from the value that the Parquet schema does not tell them, by field path.
   * The empty path stands for the file.
   */
  Map<List<String>, String> meaning(Copy copy);

  /** The leaves whose dictionary order is the order of their categories. */
  default Set<List<String>> orderedCategoricals(Copy copy) {
    return Set.of();
  }

  /** For each field of the output, the first of the copies that has it describes it. */
  Draft draft(Node output, List<Copy> copies, Consumer<String> warnings);
}
