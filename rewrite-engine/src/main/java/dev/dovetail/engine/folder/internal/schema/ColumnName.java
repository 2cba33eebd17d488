package dev.dovetail.engine.folder.internal.schema;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A field's name as a user types it: {@code a.b}, through lists and map values with or without
 * their levels, and with back quotes around any part.
 */
public record ColumnName(String text) {
  private static final Pattern QUOTED = Pattern.compile("`((?:[^`]|``)*+)`(?=\\.|$)");

  /**
   * The path of the field that has this name, if any.
   *
   * @throws IllegalArgumentException if the name fits several fields
   */
  public Optional<List<String>> find(Node root) {
    Set<List<String>> found = below(root, List.of(), "." + text);
    if (found.size() > 1) {
      throw new IllegalArgumentException(
          "the column name "
              + text
              + " is ambiguous; write "
              + found.stream().map(ColumnName::quoted).collect(Collectors.joining(" or ")));
    }
    return found.stream().findFirst();
  }

  /**
   * Whether a reader that ignores case, as Spark, Hive and DuckDB do, finds a field by this name.
   */
  public boolean fitsIgnoringCase(Node root) {
    return !below(lowerCase(root), List.of(), "." + text.toLowerCase(Locale.ROOT)).isEmpty();
  }

  private static Node lowerCase(Node node) {
    return new Node(
        node.name().toLowerCase(Locale.ROOT),
        node.kind(),
        node.levels(),
        node.children().stream().map(ColumnName::lowerCase).toList(),
        node.column());
  }

  private static String quoted(List<String> path) {
    return path.stream()
        .map(name -> "`" + name.replace("`", "``") + "`")
        .collect(Collectors.joining("."));
  }

  /** The rest of the text is empty, or starts with a dot. */
  private static Set<List<String>> below(Node node, List<String> path, String rest) {
    if (rest.isEmpty()) {
      return Set.of(path);
    }
    Set<List<String>> found = new LinkedHashSet<>();
    boolean collection = node.kind() == Node.Kind.LIST || node.kind() == Node.Kind.MAP;
    if (collection) {
      Node content = node.children().get(node.children().size() - 1);
      found.addAll(below(content, Node.path(path, content.name()), rest));
      if (!found.isEmpty()) {
        return found;
      }
    }
    List<String> rests = new ArrayList<>(List.of(rest));
    if (node.levels().size() == 2) {
      rests.addAll(after(node.levels().get(1).name(), rest));
    }
    for (Node child : node.children()) {
      List<String> spellings =
          collection && !child.levels().isEmpty()
              ? List.of(child.name(), child.levels().get(0).name())
              : List.of(child.name());
      for (String start : rests) {
        for (String spelling : spellings) {
          for (String remainder : after(spelling, start)) {
            found.addAll(below(child, Node.path(path, child.name()), remainder));
          }
        }
      }
    }
    return found;
  }

  /** What is left once a name is taken off the text, bare or in back quotes. */
  private static List<String> after(String name, String rest) {
    List<String> remainders = new ArrayList<>();
    if (rest.equals("." + name) || rest.startsWith("." + name + ".")) {
      remainders.add(rest.substring(name.length() + 1));
    }
    if (rest.startsWith(".`")) {
      Matcher quoted = QUOTED.matcher(rest).region(1, rest.length());
      if (quoted.lookingAt() && quoted.group(1).replace("``", "`").equals(name)) {
        remainders.add(rest.substring(quoted.end()));
      }
    }
    return remainders;
  }
}
