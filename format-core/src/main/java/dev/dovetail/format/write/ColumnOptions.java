package dev.dovetail.format.write;

import org.jspecify.annotations.Nullable;

/**
 * What is asked of one output column.
 *
 * @param bloomFilter a filter to write
 * @param keepsBloomFilter whether, without that, a chunk gets a filter if an input of it has one
 * @param boundsFitSignedReaders whether a chunk of UUIDs goes without bounds if they change sign
 */
public record ColumnOptions(
    DictionaryUse dictionary,
    @Nullable BloomFilterOptions bloomFilter,
    boolean keepsBloomFilter,
    StatisticsUse statistics,
    boolean boundsFitSignedReaders) {
  public static final ColumnOptions DEFAULT =
      new ColumnOptions(DictionaryUse.WHERE_IT_PAYS, null, false);

  public ColumnOptions(
      DictionaryUse dictionary, @Nullable BloomFilterOptions bloomFilter, boolean needsMetrics) {
    this(
        dictionary,
        bloomFilter,
        true,
        needsMetrics ? StatisticsUse.ALWAYS : StatisticsUse.AS_INPUTS,
        false);
  }

  public boolean needsMetrics() {
    return statistics == StatisticsUse.ALWAYS;
  }

  /** When a chunk gets statistics and a column index. */
  public enum StatisticsUse {
    NEVER,
    AS_INPUTS,
    /** Bounds, null count and NaN count are found even if no input has them. */
    ALWAYS
  }

  /** When a column is dictionary-encoded. */
  public enum DictionaryUse {
    WHERE_IT_PAYS,
    NEVER,
    /** The dictionary's entries and their order carry meaning, as in an ordered categorical. */
    KEEP
  }

  /**
   * The false-positive rate to aim for, and a size never to exceed.
   *
   * @param leastDistinct the filter has room for this many values, even if its chunk has fewer
   */
  public record BloomFilterOptions(double falsePositiveRate, int maxBytes, long leastDistinct) {
    public static final BloomFilterOptions DEFAULT = new BloomFilterOptions(0.01, 32 << 20, 0);
  }
}
