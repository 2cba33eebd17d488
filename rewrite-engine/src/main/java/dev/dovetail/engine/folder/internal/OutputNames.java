package dev.dovetail.engine.folder.internal;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** Names the files of one output folder so that they sort in the order of their rows. */
public final class OutputNames {
  public static final String EXTENSION = ".parquet";

  private static final String PREFIX = "part-";
  private static final int LEAST_DIGITS = 5;
  private static final int LONGEST_STEM = 180;

  /**
   * A file to name.
   *
   * @param input the name of its first input
   * @param passedThrough whether it is that input, unchanged
   */
  record Slot(String input, boolean passedThrough) {}

  private OutputNames() {}

  /** The name that the n-th output keeps in most folders. */
  static String usual(int n, String bucketSuffix) {
    return numbered(PREFIX, n, bucketSuffix) + EXTENSION;
  }

  /** A name without its extension. */
  public static String numbered(String prefix, int n, String bucketSuffix) {
    return numbered(prefix, n, LEAST_DIGITS, bucketSuffix);
  }

  /**
   * Gives one name for each slot, in order.
   *
   * @param subfolders names that are taken
   */
  static List<String> assign(List<Slot> slots, Set<String> subfolders) {
    List<String> plain = assign(slots, subfolders, slot -> PREFIX);
    if (isSorted(plain)) {
      return plain;
    }
    // A file that passes through keeps its name, so the others borrow their inputs' to sort around
    // it.
    List<String> borrowed = assign(slots, subfolders, slot -> stem(slot.input()) + "-");
    return isSorted(borrowed) ? borrowed : plain;
  }

  private static List<String> assign(
      List<Slot> slots, Set<String> subfolders, Function<Slot, String> prefix) {
    Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    taken.addAll(subfolders);
    String[] names = new String[slots.size()];
    for (int i = 0; i < names.length; i++) {
      if (slots.get(i).passedThrough()) {
        names[i] = slots.get(i).input();
        for (int copy = 2; !taken.add(names[i]); copy++) {
          names[i] = copy + "-" + slots.get(i).input();
        }
      }
    }
    int digits = Math.max(LEAST_DIGITS, Integer.toString(names.length + taken.size() - 1).length());
    int next = 0;
    for (int i = 0; i < names.length; i++) {
      Slot slot = slots.get(i);
      if (!slot.passedThrough()) {
        do {
          names[i] =
              numbered(prefix.apply(slot), next++, digits, FileNames.bucketSuffix(slot.input()))
                  + EXTENSION;
        } while (!taken.add(names[i]));
      }
    }
    return List.of(names);
  }

  private static String numbered(String prefix, int n, int digits, String bucketSuffix) {
    String number = Integer.toString(n);
    return prefix + "0".repeat(Math.max(0, digits - number.length())) + number + bucketSuffix;
  }

  /** The start of a name, in characters that any locale can write and no reader takes as hidden. */
  public static String stem(String name) {
    String stem =
        name.replaceFirst("^[._]+", "").replaceFirst("\\..*", "").replaceAll("[^ -~]", "~");
    return CommitMarkers.withoutJobTag(stem.substring(0, Math.min(stem.length(), LONGEST_STEM)));
  }

  private static boolean isSorted(List<String> names) {
    for (int i = 1; i < names.size(); i++) {
      if (names.get(i - 1).compareTo(names.get(i)) > 0) {
        return false;
      }
    }
    return true;
  }
}
