package dev.dovetail.bench.report;

import java.util.List;

/** A table whose cells are plain text. */
public final class MarkdownTable {
  private final StringBuilder text = new StringBuilder();

  public MarkdownTable(List<String> header) {
    add(header);
    text.append("|---".repeat(header.size())).append("|\n");
  }

  public void add(List<String> row) {
    row.forEach(cell -> text.append("| ").append(escape(cell)).append(' '));
    text.append("|\n");
  }

  /** Names and error messages come from third parties too. */
  static String escape(String plain) {
    return plain.replaceAll("[\\\\|`*_<\\[]", "\\\\$0").replaceAll("\\s+", " ");
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
