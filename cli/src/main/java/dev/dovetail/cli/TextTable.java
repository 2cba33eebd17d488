package dev.dovetail.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Indented rows with aligned columns. */
final class TextTable {
  /** One very long name should not push every other row off the screen. */
  private static final int WIDEST_PADDING = 48;

  private static final int LISTED = 10;

  private final String alignments;
  private final List<List<String>> rows = new ArrayList<>();

  /** Takes one letter for each column: {@code l} to align it left, {@code r} to align it right. */
  TextTable(String alignments) {
    this.alignments = alignments;
  }

  TextTable row(String... cells) {
    rows.add(Stream.of(cells).map(Text::printable).toList());
    return this;
  }

  void print(Console console) {
    int[] widths = new int[alignments.length()];
    for (List<String> row : rows) {
      for (int i = 0; i < row.size(); i++) {
        widths[i] = Math.max(widths[i], Math.min(WIDEST_PADDING, row.get(i).length()));
      }
    }
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < row.size(); i++) {
        String cell = row.get(i);
        String padding = " ".repeat(Math.max(0, widths[i] - cell.length()));
        line.append("  ").append(alignments.charAt(i) == 'r' ? padding + cell : cell + padding);
      }
      console.line(line.toString().stripTrailing());
    }
  }

  /** Prints a row for all items, or for the first few and then how many are left out. */
  <T> void print(Console console, List<T> items, boolean all, Function<T, String[]> cells) {
    int limit = all ? items.size() : LISTED;
    items.stream().limit(limit).map(cells).forEach(this::row);
    print(console);
    if (items.size() > limit) {
      console.line(
          "  and " + Text.number(items.size() - limit) + " more; --verbose lists them all");
    }
  }
}
