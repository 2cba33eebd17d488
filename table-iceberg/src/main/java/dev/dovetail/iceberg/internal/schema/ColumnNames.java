package dev.dovetail.iceberg.internal.schema;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** Finds a field at any depth, by the name that a user gave it. */
public final class ColumnNames {
  private static final int MOST_NAMES_SHOWN = 20;

  private ColumnNames() {}

  /**
   * Takes a full name as table properties spell it ({@code address.zip}, {@code
   * items.element.price}), with or without backticks, in any case if only one fits; or {@code #7}.
   */
  public static Types.NestedField find(Schema schema, String name) {
    String bare = name.strip().replace("`", "");
    Types.NestedField field =
        Stream.of(name, bare)
            .filter(spelling -> !spelling.isEmpty())
            .map(schema::findField)
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null);
    if (field == null && bare.matches("#\\d{1,9}")) {
      field = schema.findField(Integer.parseInt(bare.substring(1)));
    }
    if (field != null) {
      return field;
    }
    Map<String, Integer> ids = TypeUtil.indexByName(schema.asStruct());
    List<String> fitting = ids.keySet().stream().filter(bare::equalsIgnoreCase).sorted().toList();
    if (fitting.size() == 1) {
      return schema.findField(fitting.get(0));
    }
    throw new IllegalArgumentException(
        fitting.isEmpty()
            ? "there is no column '" + name + "'; choose from " + list(schema.idToName().values())
            : "the name '" + name + "' is ambiguous; choose from " + list(fitting));
  }

  private static String list(Collection<String> names) {
    return names.stream()
        .sorted()
        .limit(MOST_NAMES_SHOWN)
        .collect(Collectors.joining(", ", "", names.size() > MOST_NAMES_SHOWN ? ", ..." : ""));
  }
}
