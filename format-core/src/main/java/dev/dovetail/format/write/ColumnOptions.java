package dev.dovetail.format.write;

import org.jspecify.annotations.Nullable;

/**
 * What is asked of one output column.
 *
 * @param bloomFilter a filter to write; without one, a chunk gets a filter if an input of it has
 *     one
 * @param needsMetrics whether bounds, null count and NaN count must be known even if no input has
 *     them
 * @param boundsFitSignedReaders whether a chunk of UUIDs goes without bounds if they change sign
 */
public record ColumnOptions(
    DictionaryUse dictionary,
    @Nullable BloomFilterOptions bloomFilter,
    boolean needsMetrics,
    boolean boundsFitSignedReaders) {
  public static final ColumnOptions DEFAULT =
      new ColumnOptions(DictionaryUse.WHERE_IT_PAYS, null, false);

  public ColumnOptions(
      DictionaryUse dictionary, @Nullable BloomFilterOptions bloomFilter, boolean needsMetrics) {
    this(dictionary, bloomFilter, needsMetrics, false);
  }

  /** When a column is dictionary-encoded. */
  public enum DictionaryUse {
    WHERE_IT_PAYS,
    NEVER,
    /** The dictionary's entries and their order carry meaning, as in an ordered categorical. */
    KEEP
  }

  /** The false-positive rate to aim for, and a size never to exceed. */
  public record BloomFilterOptions(double falsePositiveRate, int maxBytes) {
    public static final BloomFilterOptions DEFAULT = new BloomFilterOptions(0.01, 32 << 20);
  }
}
