package dev.dovetail.engine.folder.internal.keys;

import dev.dovetail.engine.folder.internal.schema.Node;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Spark's copy of the schema, which it prefers to Parquet's. It stays unparsed while that holds.
 */
final class SparkDialect implements Dialect {
  @Override
  public Map<List<String>, String> meaning(Copy copy) {
    return new SparkSchema(List.of(copy)).meaning();
  }

  @Override
  public Draft draft(Node output, List<Copy> copies, Consumer<String> warnings) {
    Copy first = copies.get(0);
    String value =
        first.schema().sameAs(output) ? first.value() : new SparkSchema(copies).write(output);
    return rowCount -> value;
  }
}
