package dev.dovetail.iceberg.usage;

import java.util.List;

/**
 * One thing to do to a table.
 *
 * @param columns by their full names
 * @param command the words after {@code dovetail} that do it, except for those that name the table
 */
public record Advice(
    Kind kind, List<String> columns, String summary, String evidence, List<String> command) {
  /** What it is about. Only a sort order and bloom filters are ever applied unasked. */
  public enum Kind {
    EXPIRE_COLUMN,
    PURGE_DROPPED,
    SORT_ORDER,
    BLOOM_FILTER,
    CODEC
  }
}
