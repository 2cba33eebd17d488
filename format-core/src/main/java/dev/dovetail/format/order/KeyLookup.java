package dev.dovetail.format.order;

import dev.dovetail.format.schema.Column;
import dev.dovetail.format.schema.Field;
import dev.dovetail.format.schema.LogicalType;
import dev.dovetail.format.schema.PhysicalType;
import dev.dovetail.format.schema.Repetition;
import dev.dovetail.format.schema.Schema;
import dev.dovetail.format.schema.ValueOrder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Finds a key's column in a schema, and checks that rows can be ordered by it. */
record KeyLookup(KeyName name, Schema schema) {
  /** A field, as the first {@code depth} of the path of some leaf under it. */
  private record Match(Column leaf, int depth) {
    List<String> names() {
      return leaf.names().subList(0, depth);
    }
  }

  Optional<Column> find() {
    for (Predicate<List<Field>> rule : rules()) {
      Map<List<String>, Match> matches = new LinkedHashMap<>();
      for (Column leaf : schema.columns()) {
        for (int depth = 1; depth <= leaf.path().size(); depth++) {
          if (rule.test(leaf.path().subList(0, depth))) {
            Match match = new Match(leaf, depth);
            matches.putIfAbsent(match.names(), match);
          }
        }
      }
      if (matches.size() > 1) {
        throw refusal(
            "the name is ambiguous; write "
                + matches.keySet().stream()
                    .map(path -> new KeyName.Named(path).toString())
                    .collect(Collectors.joining(" or ")));
      }
      if (!matches.isEmpty()) {
        return Optional.of(orderable(matches.values().iterator().next()));
      }
    }
    return Optional.empty();
  }

  /** From the strictest on. A dot may be part of a name, and lists may go without their levels. */
  private List<Predicate<List<Field>>> rules() {
    if (name instanceof KeyName.Id id) {
      return List.of(path -> Objects.equals(path.get(path.size() - 1).id(), id.fieldId()));
    }
    List<String> wanted = ((KeyName.Named) name).path();
    String dotted = String.join(".", wanted);
    return List.of(
        path -> names(path).equals(wanted),
        path -> String.join(".", names(path)).equals(dotted),
        path -> String.join(".", names(path)).equalsIgnoreCase(dotted),
        path ->
            isCollection(path.get(path.size() - 1))
                && String.join(".", names(path))
                    .equalsIgnoreCase(
                        String.join(".", wanted.subList(0, Math.min(wanted.size(), path.size())))));
  }

  private static List<String> names(List<Field> path) {
    return path.stream().map(Field::name).toList();
  }

  private static boolean isCollection(Field field) {
    return field.repetition() == Repetition.REPEATED
        || field.logicalType() == LogicalType.Simple.LIST
        || field.logicalType() == LogicalType.Simple.MAP;
  }

  private Column orderable(Match match) {
    Column leaf = match.leaf;
    List<Field> path = leaf.path().subList(0, match.depth);
    if (path.stream().anyMatch(KeyLookup::isCollection)) {
      throw refusal("lists and maps, and the fields in them, have no order");
    }
    if (path.stream().anyMatch(field -> field.logicalType() instanceof LogicalType.Variant)) {
      throw refusal("a variant has no order");
    }
    if (match.depth < leaf.path().size()) {
      throw refusal("it is a struct; name one of its fields, such as " + leaf);
    }
    // Parquet gives INT96 no bounds, but timestamps have an order all the same.
    if (leaf.order() == ValueOrder.NONE && leaf.type() != PhysicalType.INT96) {
      throw refusal("intervals, geometries and geographies have no order");
    }
    return leaf;
  }

  private IllegalArgumentException refusal(String reason) {
    return new IllegalArgumentException("cannot sort by " + name + ": " + reason);
  }
}
