package dev.dovetail.engine.filter;

import java.io.Serializable;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A column or a field of a struct, as the user spelled it, without quotes. */
public record FieldName(List<String> parts) implements Serializable {
  private static final Pattern PLAIN = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_]*");
  private static final int MOST_NAMES_SHOWN = 20;

  public FieldName {
    parts = List.copyOf(parts);
  }

  /**
   * Finds the field in any kind of schema. At each level the exact spelling wins; failing that, and
   * unless case matters, the only name that differs in case alone.
   *
   * @param children the fields of a struct, and none for anything else
   * @throws IllegalArgumentException if no field fits, or several do
   */
  public <F> F resolve(
      List<F> columns,
      Function<F, String> name,
      Function<F, List<F>> children,
      boolean caseSensitive) {
    F field = pick(parts.get(0), columns, name, caseSensitive);
    for (String part : parts.subList(1, parts.size())) {
      field = pick(part, children.apply(field), name, caseSensitive);
    }
    return field;
  }

  private <F> F pick(String part, List<F> fields, Function<F, String> name, boolean caseSensitive) {
    List<F> fitting = fields.stream().filter(field -> name.apply(field).equals(part)).toList();
    if (fitting.isEmpty() && !caseSensitive) {
      fitting = fields.stream().filter(field -> name.apply(field).equalsIgnoreCase(part)).toList();
    }
    if (fitting.size() == 1) {
      return fitting.get(0);
    }
    if (fields.isEmpty()) {
      throw new IllegalArgumentException(
          "there is no column " + this + "; only the fields of a struct can be named");
    }
    throw new IllegalArgumentException(
        fitting.isEmpty()
            ? "there is no column " + this + "; choose from " + list(fields, name)
            : "the name " + this + " is ambiguous; choose from " + list(fitting, name));
  }

  private static <F> String list(List<F> fields, Function<F, String> name) {
    return fields.stream()
        .limit(MOST_NAMES_SHOWN)
        .map(field -> quote(name.apply(field)))
        .collect(Collectors.joining(", ", "", fields.size() > MOST_NAMES_SHOWN ? ", ..." : ""));
  }

  private static String quote(String part) {
    return PLAIN.matcher(part).matches() ? part : "`" + part.replace("`", "``") + "`";
  }

  @Override
  public String toString() {
    return parts.stream().map(FieldName::quote).collect(Collectors.joining("."));
  }
}
