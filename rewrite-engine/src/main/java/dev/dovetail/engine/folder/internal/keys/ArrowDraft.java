package dev.dovetail.engine.folder.internal.keys;

import dev.dovetail.engine.folder.internal.schema.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The Arrow schema of one output. It stays the first input's, byte for byte, where that is true.
 */
final class ArrowDraft implements Dialect.Draft {
  private final Node output;
  private final Dialect.Copy first;
  private final Map<String, @Nullable String> firstKeys;
  private final Map<List<String>, ArrowField> fields = new HashMap<>();
  private final List<List<String>> fixedSizeLists = new ArrayList<>();
  private final KeysDraft innerKeys;
  private boolean fieldsChange;

  ArrowDraft(Node output, List<Dialect.Copy> copies, Consumer<String> warnings) {
    this.output = output;
    this.first = copies.get(0);
    List<FileKeys> templates = new ArrayList<>();
    for (Dialect.Copy copy : copies) {
      ArrowSchema schema = ArrowSchema.read(copy.value(), copy.schema());
      schema.fields().forEach(this::describe);
      templates.add(new FileKeys(schema.metadata(), copy.schema()));
    }
    this.firstKeys = templates.get(0).values();
    this.innerKeys = new KeysDraft(output, templates, warnings);
    fieldsChange |= !first.schema().sameAs(output);
  }

  private void describe(List<String> path, ArrowField field) {
    if (!field.source().isUntyped() && fields.putIfAbsent(path, field) == null) {
      fieldsChange |= field.hasNarrowIndex();
      if (field.isFixedSizeList()) {
        fixedSizeLists.add(path);
      }
    }
  }

  @Override
  public void add(@Nullable String value, Node schema, long rowCount) {
    Map<String, @Nullable String> keys = Map.of();
    if (value != null) {
      keys = value.equals(first.value()) ? firstKeys : ArrowSchema.read(value, schema).metadata();
    }
    innerKeys.add(keys, schema, rowCount);
    for (List<String> path : fixedSizeLists) {
      // The input's rows get null there, and pyarrow cannot read a null fixed-size list.
      if (schema.find(path) == null) {
        fieldsChange = true;
        for (int depth = 1; depth <= path.size(); depth++) {
          fields.computeIfPresent(
              path.subList(0, depth), (unused, field) -> field.withFreeLength());
        }
      }
    }
  }

  @Override
  public void reorder() {
    innerKeys.reorder();
  }

  @Override
  public String finish(long rowCount) {
    Map<String, @Nullable String> keys = innerKeys.finish(rowCount);
    return fieldsChange || !keys.equals(firstKeys)
        ? new ArrowSchema(fields, keys).write(output)
        : first.value();
  }
}
