package dev.dovetail.engine.folder.internal.keys;

import dev.dovetail.engine.folder.internal.schema.Node;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A file's footer keys, with the schema that they describe. Values are parsed only when needed. */
public final class FileKeys {
  private static final List<String> FILE = List.of();

  private final Map<String, @Nullable String> values;
  private final Node schema;
  private final Map<String, Map<List<String>, String>> meanings = new ConcurrentHashMap<>();

  public FileKeys(Map<String, @Nullable String> values, Node schema) {
    this.values = values;
    this.schema = schema;
  }

  Map<String, @Nullable String> values() {
    return values;
  }

  Node schema() {
    return schema;
  }

  /** Whether both files' keys give the same meaning to the file, and to each field that counts. */
  public boolean agreesWith(FileKeys other, Predicate<List<String>> counts) {
    boolean sameSchema = schema.sameAs(other.schema);
    Set<String> keys = new HashSet<>(values.keySet());
    keys.addAll(other.values.keySet());
    for (String key : keys) {
      String value = values.get(key);
      if (sameSchema && value != null && value.equals(other.values.get(key))) {
        continue;
      }
      Map<List<String>, String> own = meaning(key);
      Map<List<String>, String> others = other.meaning(key);
      Set<List<String>> paths = new HashSet<>(own.keySet());
      paths.addAll(others.keySet());
      for (List<String> path : paths) {
        if (counts.test(path) && !Objects.equals(own.get(path), others.get(path))) {
          return false;
        }
      }
    }
    return true;
  }

  /** The leaves whose dictionary order is the order of their categories. */
  public Set<List<String>> orderedCategoricals() {
    Set<List<String>> paths = new HashSet<>();
    for (String key : values.keySet()) {
      Dialect dialect = Dialect.of(key);
      Dialect.Copy copy = copy(key);
      if (dialect != null && copy != null) {
        try {
          paths.addAll(dialect.orderedCategoricals(copy));
        } catch (UnusableKeyException e) {
          // Readers ignore such a key too, so it orders nothing.
        }
      }
    }
    return paths;
  }

  Dialect.@Nullable Copy copy(String key) {
    String value = values.get(key);
    return value == null ? null : new Dialect.Copy(value, schema);
  }

  Map<List<String>, String> meaning(String key) {
    return values.containsKey(key) ? meanings.computeIfAbsent(key, this::readMeaning) : Map.of();
  }

  private Map<List<String>, String> readMeaning(String key) {
    String value = values.get(key);
    if (key.equals(KnownKeys.SPARK_VERSION)) {
      return Map.of(FILE, KnownKeys.sparkCalendar(value));
    }
    if (KnownKeys.CHANGE_VALUES.contains(key)) {
      return Map.of(FILE, value == null ? "no value" : "=" + value);
    }
    if (value == null) {
      return Map.of();
    }
    Dialect dialect = Dialect.of(key);
    if (dialect != null) {
      try {
        return dialect.meaning(new Dialect.Copy(value, schema));
      } catch (UnusableKeyException e) {
        return Map.of(FILE, value);
      }
    }
    Map<List<String>, String> meaning = new HashMap<>();
    for (Map.Entry<List<String>, String> crs : KnownKeys.crsKeys(schema).entrySet()) {
      if (crs.getValue().equals(key)) {
        meaning.put(crs.getKey(), value);
      }
    }
    return meaning;
  }
}
