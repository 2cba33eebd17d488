package dev.dovetail.format.order;

import dev.dovetail.format.schema.Column;
import dev.dovetail.format.schema.Schema;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** How a key names its column. */
public sealed interface KeyName extends Serializable {
  /**
   * The leaf of this name, if the schema has the field.
   *
   * @throws IllegalArgumentException if the name fits several fields, or one that has no order
   */
  default Optional<Column> find(Schema schema) {
    return new KeyLookup(this, schema).find();
  }

  /** By the names from the top-level field down. Case counts only where it tells fields apart. */
  record Named(List<String> path) implements KeyName {
    private static final Pattern BARE = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_]*");

    public Named {
      path = List.copyOf(path);
    }

    @Override
    public String toString() {
      return path.stream()
          .map(name -> BARE.matcher(name).matches() ? name : "`" + name.replace("`", "``") + "`")
          .collect(Collectors.joining("."));
    }
  }

  /** By field id, which a rename does not change. */
  record Id(int fieldId) implements KeyName {
    @Override
    public String toString() {
      return "#" + fieldId;
    }
  }
}
