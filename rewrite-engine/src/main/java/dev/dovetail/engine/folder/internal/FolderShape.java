package dev.dovetail.engine.folder.internal;

import dev.dovetail.engine.OutputShape;
import dev.dovetail.engine.folder.internal.keys.FileKeys;
import dev.dovetail.engine.folder.internal.keys.KeysDraft;
import dev.dovetail.engine.folder.internal.schema.Node;
import dev.dovetail.format.meta.Footer;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.schema.Schema;
import dev.dovetail.format.write.ColumnOptions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Equal for inputs whose schemas and footer keys differ in nothing that a reader could notice. */
final class FolderShape implements OutputShape {
  private final Node root;
  private final Schema schema;
  private final List<FileKeys> templates;
  private final Map<List<String>, String> dictionaries;
  private final List<ColumnOptions> options = new ArrayList<>();
  private final Map<String, String> ownKeys;
  private final Consumer<String> warnings;
  private final int hash;

  /**
   * Describes outputs with the fields of {@code root}.
   *
   * @param templates the keys of files that between them have every one of those fields
   * @param dictionaries a digest of each ordered categorical's dictionary
   */
  FolderShape(
      Node root,
      List<FileKeys> templates,
      Map<List<String>, String> dictionaries,
      ColumnChanges changes,
      Map<String, String> ownKeys,
      Consumer<String> warnings) {
    this.root = root;
    this.schema = root.toSchema();
    this.templates = List.copyOf(templates);
    this.dictionaries = Map.copyOf(dictionaries);
    this.ownKeys = ownKeys;
    this.warnings = warnings;
    this.hash = 31 * schema.columns().size() + dictionaries.hashCode();
    Set<Node> filtered = Collections.newSetFromMap(new IdentityHashMap<>());
    filtered.addAll(changes.bloomFilterLeaves(root));
    Set<@Nullable Node> ordered = Collections.newSetFromMap(new IdentityHashMap<>());
    for (List<String> path : dictionaries.keySet()) {
      ordered.add(root.find(path));
    }
    for (Node leaf : root.leaves()) {
      options.add(
          new ColumnOptions(
              ordered.contains(leaf)
                  ? ColumnOptions.DictionaryUse.KEEP
                  : ColumnOptions.DEFAULT.dictionary(),
              filtered.contains(leaf) ? ColumnOptions.BloomFilterOptions.DEFAULT : null,
              false));
    }
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public ColumnOptions options(Column column) {
    return options.get(column.index());
  }

  @Override
  public FooterKeys newFooterKeys() {
    KeysDraft draft = new KeysDraft(root, templates, warnings);
    return new FooterKeys() {
      private Schema lastSchema = schema;
      private Node lastRoot = root;

      @Override
      public void reorder() {
        draft.reorder();
      }

      @Override
      public void add(Footer input) {
        if (!input.schema().equals(lastSchema)) {
          lastSchema = input.schema();
          lastRoot = Node.of(lastSchema);
        }
        draft.add(input.keyValues(), lastRoot, input.rowCount());
      }

      @Override
      public Map<String, @Nullable String> finish(long rowCount) {
        Map<String, @Nullable String> keys = draft.finish(rowCount);
        keys.putAll(ownKeys);
        return keys;
      }
    };
  }

  /** A shape merged from several schemas equals only itself. */
  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof FolderShape shape
            && templates.size() == 1
            && shape.templates.size() == 1
            && root.sameAs(shape.root)
            && dictionaries.equals(shape.dictionaries)
            && templates
                .get(0)
                .agreesWith(shape.templates.get(0), path -> root.find(path) != null));
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
