package dev.dovetail.verify.internal;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the columns that a user named, without the help of the code that dropped them. */
public final class DroppedColumns {
  private final List<String> names;
  private final Set<String> unmatched;

  public DroppedColumns(List<String> names) {
    this.names = names;
    this.unmatched = new LinkedHashSet<>(names);
  }

  /** The stored paths of the leaves that are, or lie under, a named field. */
  Set<List<String>> among(Stream<Leaf> leaves) {
    Set<List<String>> paths = new HashSet<>();
    for (Leaf leaf : leaves.toList()) {
      for (String name : names) {
        if (spellings(leaf).anyMatch(path -> startsWith(path, name))) {
          paths.add(leaf.storedPath());
          unmatched.remove(name);
        }
      }
    }
    return paths;
  }

  /** Names that fitted no leaf so far. */
  public Set<String> unmatched() {
    return unmatched;
  }

  /** As stored, as messages show it, and without the steps into lists and map values. */
  private static Stream<List<String>> spellings(Leaf leaf) {
    List<Leaf.Step> steps = leaf.steps();
    List<String> shown = leaf.key().stream().map(Leaf.Name::text).toList();
    List<String> brief =
        IntStream.range(0, steps.size())
            .filter(i -> i == 0 || !steps.get(i - 1).repeats() || shown.get(i).equals("key"))
            .mapToObj(shown::get)
            .toList();
    return Stream.of(leaf.storedPath(), shown, brief);
  }

  /** Any part of the text may be in back quotes. */
  private static boolean startsWith(List<String> path, String text) {
    if (path.isEmpty()) {
      return false;
    }
    String first = path.get(0);
    return Stream.of(first, "`" + first.replace("`", "``") + "`")
        .anyMatch(
            part ->
                text.equals(part)
                    || (text.startsWith(part + ".")
                        && startsWith(
                            path.subList(1, path.size()), text.substring(part.length() + 1))));
  }
}
