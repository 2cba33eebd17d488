package dev.dovetail.engine.folder.internal.schema;

import dev.dovetail.engine.ColumnSource;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.schema.Field;
import dev.dovetail.format.schema.LogicalType;
import dev.dovetail.format.schema.Repetition;
import dev.dovetail.format.schema.Schema;
import dev.dovetail.format.spi.Fill;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A file's schema, and what is left of it once fields are dropped.
 *
 * @param dropped the dropped fields, each as the names that the footer has on the way to it
 */
public record Projection(Node stored, Node kept, Set<List<String>> dropped) {

  /**
   * Drops those of the names that the schema has.
   *
   * @throws IllegalArgumentException if that would leave a schema that is invalid or means
   *     something else
   */
  public static Projection of(Schema schema, List<ColumnName> names) {
    Node stored = Node.of(schema);
    Set<List<String>> paths = new HashSet<>();
    for (ColumnName name : names) {
      name.find(stored).ifPresent(paths::add);
    }
    Set<List<String>> dropped = new HashSet<>();
    Node kept = paths.isEmpty() ? stored : prune(stored, List.of(), List.of(), paths, dropped);
    for (ColumnName name : names) {
      if (name.find(stored).isEmpty() && name.fitsIgnoringCase(kept)) {
        throw new IllegalArgumentException(
            "the column "
                + name.text()
                + " is in another case here, and would stay; name each spelling that the files have");
      }
    }
    return new Projection(stored, kept, dropped);
  }

  private static Node prune(
      Node node,
      List<String> path,
      List<String> footerPath,
      Set<List<String>> paths,
      Set<List<String>> dropped) {
    List<String> footerNames = new ArrayList<>(footerPath);
    node.levels().forEach(level -> footerNames.add(level.name()));
    List<Node> kept = new ArrayList<>();
    for (Node child : node.children()) {
      List<String> childPath = Node.path(path, child.name());
      if (paths.stream().noneMatch(drop -> Collections.indexOfSubList(drop, childPath) == 0)) {
        kept.add(child);
      } else if (node.kind() == Node.Kind.VARIANT) {
        throw refusal("part of the variant", path);
      } else if (node.kind() == Node.Kind.MAP && child.name().equals(Node.KEY)) {
        throw refusal("the key, or part of the key, of the map", path);
      } else if (!paths.contains(childPath)) {
        kept.add(prune(child, childPath, footerNames, paths, dropped));
      } else if (node.kind() != Node.Kind.STRUCT) {
        throw refusal("the values of", path);
      } else {
        dropped.add(Node.path(footerNames, child.name()));
      }
    }
    if (kept.isEmpty()) {
      throw path.isEmpty()
          ? new IllegalArgumentException("cannot drop every column")
          : refusal("every field of", path);
    }
    boolean oldList = node.kind() == Node.Kind.LIST && node.levels().size() < 2;
    return oldList && becomesWrapper(node.children().get(0), kept.get(0))
        ? threeLevelList(node, kept.get(0))
        : node.with(node.levels(), kept);
  }

  /** Readers take a repeated group of one field for a list's wrapper; DuckDB whatever its name. */
  private static boolean becomesWrapper(Node stored, Node kept) {
    return kept.kind() == Node.Kind.STRUCT
        && kept.children().size() == 1
        && (stored.children().size() > 1
            || stored.children().get(0).levels().isEmpty()
                != kept.children().get(0).levels().isEmpty());
  }

  /** Adds only required groups, which leave every page's levels as they are. */
  private static Node threeLevelList(Node list, Node element) {
    Field repeated = element.levels().get(0);
    boolean bare = list.levels().isEmpty();
    Field outer =
        bare
            ? new Field.Group(
                repeated.name(),
                Repetition.REQUIRED,
                LogicalType.Simple.LIST,
                repeated.id(),
                List.of())
            : list.levels().get(0);
    Field wrapper =
        new Field.Group("list", Repetition.REPEATED, LogicalType.Simple.NONE, null, List.of());
    Field struct =
        Node.changed(repeated, Node.ELEMENT, Repetition.REQUIRED, bare ? null : repeated.id());
    return list.with(
        List.of(outer, wrapper), List.of(element.with(List.of(struct), element.children())));
  }

  /** Whether a kept leaf lies deeper than it is stored, because its list got a third level. */
  public boolean addsLevels() {
    List<Column> before = stored.toSchema().columns();
    List<Column> after = kept.toSchema().columns();
    List<Node> leaves = kept.leaves();
    return IntStream.range(0, leaves.size())
        .anyMatch(
            i -> after.get(i).path().size() > before.get(leaves.get(i).column()).path().size());
  }

  private static IllegalArgumentException refusal(String what, List<String> path) {
    return new IllegalArgumentException(
        "cannot drop "
            + what
            + " "
            + String.join(".", path)
            + "; drop the whole field that holds it instead");
  }

  /** Where the leaves of an output that has the kept fields, in the same order, come from. */
  public List<ColumnSource> sources() {
    List<ColumnSource> sources = new ArrayList<>();
    for (Node leaf : kept.leaves()) {
      sources.add(new ColumnSource.Stored(leaf.column()));
    }
    return List.copyOf(sources);
  }

  /** Where the leaves of a schema that the kept fields were merged into come from. */
  public List<ColumnSource> sources(Node merged) {
    List<ColumnSource> sources = new ArrayList<>();
    collect(merged, kept, 0, sources);
    return List.copyOf(sources);
  }

  private static void collect(Node output, Node input, int depthAbove, List<ColumnSource> sources) {
    if (output.sameAs(input) || output.kind() == Node.Kind.LEAF) {
      input.leaves().forEach(leaf -> sources.add(new ColumnSource.Stored(leaf.column())));
      return;
    }
    int depth = depthAbove + input.levels().size();
    for (Node child : output.children()) {
      Node own = input.find(List.of(child.name()));
      if (own != null) {
        collect(child, own, depth, sources);
      } else {
        ColumnSource absent =
            depth == 0
                ? new ColumnSource.Missing(Fill.Null.VALUE)
                : new ColumnSource.MissingChild(
                    input.leaves().get(0).column(), depth, Fill.Null.VALUE);
        sources.addAll(Collections.nCopies(child.leaves().size(), absent));
      }
    }
  }
}
