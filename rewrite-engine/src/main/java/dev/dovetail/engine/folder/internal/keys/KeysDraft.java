package dev.dovetail.engine.folder.internal.keys;

import dev.dovetail.engine.folder.internal.inplace.InPlaceMark;
import dev.dovetail.engine.folder.internal.schema.Node;
import dev.dovetail.format.meta.Compression;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The footer keys of one output, built up from those of its inputs, which must agree. */
public final class KeysDraft {
  private final Node output;
  private final List<FileKeys> templates;
  private final Consumer<String> warnings;
  private final Map<String, Dialect.Draft> drafts = new LinkedHashMap<>();
  private final Set<String> names = new LinkedHashSet<>();

  /** The keys that every input so far has, with the same value. */
  private final Map<String, @Nullable String> common = new HashMap<>();

  private final Set<String> droppedNames = new HashSet<>();
  private boolean schemaChanges;
  private boolean reordered;
  private @Nullable Node lastSchema;

  /** The templates are the keys of files that between them have every field of the output. */
  public KeysDraft(Node output, List<FileKeys> templates, Consumer<String> warnings) {
    this.output = output;
    this.templates = templates;
    this.warnings = warnings;
    for (FileKeys template : templates) {
      for (String key : template.values().keySet()) {
        startDraft(key);
      }
    }
  }

  private void startDraft(String key) {
    Dialect dialect = Dialect.of(key);
    if (dialect == null || drafts.containsKey(key)) {
      return;
    }
    List<Dialect.Copy> copies = new ArrayList<>();
    for (FileKeys template : templates) {
      Dialect.Copy copy = template.copy(key);
      if (copy != null) {
        copies.add(copy);
      }
    }
    try {
      if (!copies.isEmpty()) {
        drafts.put(key, dialect.draft(output, copies, warnings));
      }
    } catch (UnusableKeyException e) {
      // Without a draft the value is kept as it is, for as long as the schema is.
    }
  }

  /** Says, before any input is added, that rows leave their order. */
  public void reorder() {
    reordered = true;
    drafts.values().forEach(Dialect.Draft::reorder);
  }

  public void add(Map<String, @Nullable String> keys, Node schema, long rowCount) {
    if (lastSchema == null) {
      common.putAll(keys);
    }
    if (lastSchema == null || !lastSchema.sameAs(schema)) {
      schemaChanges |= !schema.sameAs(output);
      collectDroppedNames(schema, output);
    }
    lastSchema = schema;
    names.addAll(keys.keySet());
    for (Iterator<String> each = common.keySet().iterator(); each.hasNext(); ) {
      String key = each.next();
      // The inputs agree, so any of their Spark versions names the same calendar.
      if (!keys.containsKey(key)
          || !(key.equals(KnownKeys.SPARK_VERSION)
              || Objects.equals(common.get(key), keys.get(key)))) {
        each.remove();
      }
    }
    for (Map.Entry<String, Dialect.Draft> draft : drafts.entrySet()) {
      draft.getValue().add(keys.get(draft.getKey()), schema, rowCount);
    }
  }

  private void collectDroppedNames(Node input, @Nullable Node kept) {
    for (Node child : input.children()) {
      Node keptChild = kept == null ? null : kept.child(child.name());
      if (keptChild == null && input.kind() == Node.Kind.STRUCT) {
        droppedNames.add(child.name());
      }
      collectDroppedNames(child, keptChild);
    }
  }

  public Map<String, @Nullable String> finish(long rowCount) {
    if (lastSchema == null) {
      add(templates.get(0).values(), templates.get(0).schema(), 0);
    }
    names.remove(Compression.FOOTER_KEY);
    names.remove(InPlaceMark.FOOTER_KEY);
    Map<String, @Nullable String> keys = new LinkedHashMap<>();
    Set<String> crsKeys = carryCrsKeys(keys);
    for (String key : names) {
      if (!drafts.containsKey(key) && !crsKeys.contains(key)) {
        carry(key, keys);
      }
    }
    for (Map.Entry<String, Dialect.Draft> draft : drafts.entrySet()) {
      String value = draft.getValue().finish(rowCount);
      if (value != null) {
        keys.put(draft.getKey(), value);
      }
    }
    return keys;
  }

  private Set<String> carryCrsKeys(Map<String, @Nullable String> keys) {
    for (Map.Entry<List<String>, String> crs : KnownKeys.crsKeys(output).entrySet()) {
      for (FileKeys template : templates) {
        String value = template.meaning(crs.getValue()).get(crs.getKey());
        if (value != null) {
          keys.putIfAbsent(crs.getValue(), value);
        }
      }
    }
    return Set.copyOf(keys.keySet());
  }

  private void carry(String key, Map<String, @Nullable String> keys) {
    String value = common.get(key);
    if (KnownKeys.SUMMARIES.contains(key)) {
      leaveOut(key, "it sums up the rows of a single input");
    } else if (reordered && KnownKeys.describesOrder(key)) {
      leaveOut(key, "it describes the order of the rows before they were sorted");
    } else if (!common.containsKey(key)) {
      leaveOut(key, "the inputs differ in it");
    } else if (!schemaChanges
        || key.equals(KnownKeys.SPARK_VERSION)
        || KnownKeys.CHANGE_VALUES.contains(key)) {
      keys.put(key, value);
    } else if (KnownKeys.copiesSchema(key) || Dialect.of(key) != null) {
      String rewritten =
          value != null && KnownKeys.AVRO_SCHEMAS.contains(key)
              ? AvroSchema.project(value, Objects.requireNonNull(lastSchema), output)
              : null;
      if (rewritten != null) {
        keys.put(key, rewritten);
      } else {
        leaveOut(key, "it describes the schema before the change");
      }
    } else if (droppedNames.stream().anyMatch(name -> mentions(key + " " + value, name))) {
      leaveOut(key, "it names a dropped column");
    } else {
      keys.put(key, value);
    }
  }

  private static boolean mentions(String text, String name) {
    return Pattern.compile("(?<![\\p{L}\\p{N}])" + Pattern.quote(name) + "(?![\\p{L}\\p{N}])")
        .matcher(text)
        .find();
  }

  private void leaveOut(String key, String reason) {
    warnings.accept("the footer key " + key + " is left out: " + reason);
  }
}
