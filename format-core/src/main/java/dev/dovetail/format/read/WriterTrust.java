package dev.dovetail.format.read;

import dev.dovetail.format.Version;
import dev.dovetail.format.meta.Bounds;
import dev.dovetail.format.meta.Footer.ColumnOrder;
import dev.dovetail.format.meta.Statistics;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.schema.ValueOrder;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Which of a writer's claims may be carried into an output. Readers forgive old writers' faults by
 * looking at {@code created_by}, and ours replaces theirs, so every such rule has to be applied
 * here.
 */
public final class WriterTrust {
  private static final Pattern CREATED_BY =
      Pattern.compile("(\\S+) version v?(\\d{1,6})(?:\\.(\\d{1,6}))?(?:\\.(\\d{1,6}))?");
  private static final String PARQUET_MR = "parquet-mr";
  private static final String DOVETAIL = "dovetail";

  private final String createdBy;
  private final String application;
  private final int[] version;

  private WriterTrust(String createdBy, String application, int[] version) {
    this.createdBy = createdBy;
    this.application = application;
    this.version = version;
  }

  public static WriterTrust of(@Nullable String createdBy) {
    String text = createdBy == null ? "" : createdBy;
    Matcher matcher = CREATED_BY.matcher(text);
    if (!matcher.lookingAt()) {
      return new WriterTrust(text, text.split(" ", 2)[0], new int[0]);
    }
    int[] version = new int[3];
    for (int i = 0; i < version.length; i++) {
      String part = matcher.group(i + 2);
      version[i] = part == null ? 0 : Integer.parseInt(part);
    }
    return new WriterTrust(text, matcher.group(1), version);
  }

  /** Our own {@code created_by}; see {@link #hasParquetMrPrefix} for when it needs the prefix. */
  public static String createdBy(boolean parquetMrPrefix) {
    return (parquetMrPrefix ? PARQUET_MR + "-" : "")
        + DOVETAIL
        + " version "
        + Version.NUMBER
        + " (build release)";
  }

  /** Spark and Hive decide by this prefix whether to shift INT96 timestamps between time zones. */
  public boolean hasParquetMrPrefix() {
    return createdBy.startsWith(PARQUET_MR);
  }

  /** Whether the chunk's size may leave out its dictionary page's header (PARQUET-816). */
  boolean mayUnderstateChunkSize() {
    return isUnversioned() || before(PARQUET_MR, 1, 2, 9);
  }

  /** Whether a DELTA_BYTE_ARRAY page may depend on the one before it (PARQUET-246). */
  boolean mayChainDeltaPages() {
    return (isUnversioned() && !isPolars()) || before(PARQUET_MR, 1, 8, 0);
  }

  /** Whether V2 pages are compressed whatever their header says (ARROW-17100). */
  boolean mislabelsV2Compression() {
    return (application.equals("parquet-cpp") && !isUnversioned())
        || before("parquet-cpp-arrow", 3, 0, 0);
  }

  /** Whether a dictionary never repeats an entry, so that a copy need not look. */
  boolean writesDistinctDictionaries() {
    return isParquetMrOrOurs() || application.equals("DuckDB");
  }

  /** Whether the pages of a repeated column start on rows wherever there is an offset index. */
  boolean alignsIndexedPages() {
    return isParquetMrOrOurs()
        || (application.equals("parquet-cpp-arrow") && !before(application, 13, 0, 0));
  }

  /** Whether statistics in a page's header can stay there. */
  boolean writesTrueStatistics(Column column, ColumnOrder order) {
    return order == ColumnOrder.TYPE_DEFINED
        && trustsBounds(column)
        && trustsNullCounts(column)
        && (column.signedOrderIsRight() || !isUnversioned());
  }

  /**
   * The part of a claim about a chunk or page that is known to be true.
   *
   * @param deprecated whether the bounds come from the fields that compare bytes as signed
   */
  Statistics believe(
      Statistics claim, long valueCount, Column column, ColumnOrder order, boolean deprecated) {
    long nulls = claim.nullCount();
    if (column.maxDefinitionLevel() == 0) {
      nulls = 0;
    } else if (!trustsNullCounts(column)
        || nulls < 0
        || nulls > valueCount
        || (nulls == valueCount && claim.bounds() != null)) {
      nulls = Statistics.UNKNOWN_COUNT;
    }
    if (nulls == valueCount) {
      return new Statistics(true, null, nulls, 0);
    }
    long nans =
        !column.order().isFloating()
            ? 0
            : claim.nanCount() < 0 || claim.nanCount() > valueCount
                ? Statistics.UNKNOWN_COUNT
                : claim.nanCount();
    Bounds bounds = claim.bounds();
    if (bounds != null && isUsable(bounds, column, order, deprecated)) {
      return new Statistics(true, bounds.withZerosWidened(column.order()), nulls, nans);
    }
    return new Statistics(false, null, nulls, nans);
  }

  private boolean isUsable(Bounds bounds, Column column, ColumnOrder order, boolean deprecated) {
    ValueOrder values = column.order();
    if (!trustsBounds(column)
        || order == ColumnOrder.UNKNOWN
        || (order == ColumnOrder.IEEE_754_TOTAL && !values.isFloating())) {
      return false;
    }
    int width = column.width();
    if (width > 0 && (bounds.min().length != width || bounds.max().length != width)) {
      return false;
    }
    if (values.isFloating()
        && (values.isNaN(values.key(bounds.min(), 0))
            || values.isNaN(values.key(bounds.max(), 0)))) {
      return false;
    }
    Bounds widened = bounds.withZerosWidened(values);
    int span = values.compare(widened.min(), widened.max());
    boolean orderInDoubt =
        (deprecated || order == ColumnOrder.UNSTATED) && !column.signedOrderIsRight();
    return orderInDoubt ? span == 0 : span <= 0;
  }

  private boolean trustsBounds(Column column) {
    if (column.order() == ValueOrder.NONE || isPolars()) {
      return false;
    }
    if (column.signedOrderIsRight()) {
      return true;
    }
    // PARQUET-251 garbled binary bounds, and unsigned orders came later still.
    if (isUnversioned() || before(PARQUET_MR, 1, 10, 0) || before("parquet-cpp", 1, 3, 0)) {
      return false;
    }
    // PARQUET-1655 and arrow-rs#10860: binary decimals were compared wrongly.
    boolean misordersDecimals =
        application.equals("parquet-cpp")
            || before("parquet-cpp-arrow", 4, 0, 0)
            || application.equals("parquet-rs")
            || application.equals("datafusion");
    return !(misordersDecimals && column.order() == ValueOrder.DECIMAL_BYTES);
  }

  /** Writers disagree on whether an empty or null list is a null of its leaf. */
  private boolean trustsNullCounts(Column column) {
    return !isPolars() && (!column.isRepeated() || isParquetMrOrOurs());
  }

  /** Polars has written false null counts, null pages and bounds, and gives no version to go by. */
  private boolean isPolars() {
    return application.equals("Polars") || application.startsWith("Arrow2");
  }

  private boolean isParquetMrOrOurs() {
    return !isUnversioned() && (application.equals(PARQUET_MR) || application.endsWith(DOVETAIL));
  }

  private boolean isUnversioned() {
    return version.length == 0;
  }

  /** A writer that gives no version counts as its oldest. */
  private boolean before(String name, int major, int minor, int patch) {
    return application.equals(name) && Arrays.compare(version, new int[] {major, minor, patch}) < 0;
  }
}
