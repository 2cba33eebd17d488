package dev.dovetail.engine.folder.internal.keys;

import dev.dovetail.engine.folder.internal.schema.Node;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/**
 * Arrow's copy of the schema. It holds keys of its own, which follow the same rules as a footer's.
 */
final class ArrowDialect implements Dialect {
  @Override
  public Map<List<String>, String> meaning(Copy copy) {
    ArrowSchema schema = ArrowSchema.read(copy.value(), copy.schema());
    Map<List<String>, String> meaning = new HashMap<>();
    schema.fields().forEach((path, field) -> meaning.put(path, field.meaning()));
    FileKeys inner = new FileKeys(schema.metadata(), copy.schema());
    for (String key : new TreeSet<>(schema.metadata().keySet())) {
      inner
          .meaning(key)
          .forEach((path, text) -> meaning.merge(path, " " + key + ": " + text, String::concat));
    }
    meaning.values().removeIf(String::isEmpty);
    return meaning;
  }

  @Override
  public Set<List<String>> orderedCategoricals(Copy copy) {
    Map<List<String>, ArrowField> fields = ArrowSchema.read(copy.value(), copy.schema()).fields();
    fields.values().removeIf(field -> !field.ordered());
    return fields.keySet();
  }

  @Override
  public Draft draft(Node output, List<Copy> copies, Consumer<String> warnings) {
    return new ArrowDraft(output, copies, warnings);
  }
}
