package dev.dovetail.iceberg.internal.plan;

import static org.apache.iceberg.actions.BinPackRewriteFilePlanner.DELETE_FILE_THRESHOLD;
import static org.apache.iceberg.actions.BinPackRewriteFilePlanner.DELETE_RATIO_THRESHOLD;
import static org.apache.iceberg.actions.BinPackRewriteFilePlanner.MAX_FILES_TO_REWRITE;
import static org.apache.iceberg.actions.RewriteDataFiles.MAX_CONCURRENT_FILE_GROUP_REWRITES;
import static org.apache.iceberg.actions.RewriteDataFiles.OUTPUT_SPEC_ID;
import static org.apache.iceberg.actions.RewriteDataFiles.PARTIAL_PROGRESS_ENABLED;
import static org.apache.iceberg.actions.RewriteDataFiles.PARTIAL_PROGRESS_MAX_COMMITS;
import static org.apache.iceberg.actions.RewriteDataFiles.PARTIAL_PROGRESS_MAX_FAILED_COMMITS;
import static org.apache.iceberg.actions.RewriteDataFiles.REMOVE_DANGLING_DELETES;
import static org.apache.iceberg.actions.RewriteDataFiles.REWRITE_JOB_ORDER;
import static org.apache.iceberg.actions.RewriteDataFiles.USE_STARTING_SEQUENCE_NUMBER;
import static org.apache.iceberg.actions.SizeBasedFileRewritePlanner.MAX_FILE_GROUP_INPUT_FILES;
import static org.apache.iceberg.actions.SizeBasedFileRewritePlanner.MAX_FILE_GROUP_SIZE_BYTES;
import static org.apache.iceberg.actions.SizeBasedFileRewritePlanner.MAX_FILE_SIZE_BYTES;
import static org.apache.iceberg.actions.SizeBasedFileRewritePlanner.MIN_FILE_SIZE_BYTES;
import static org.apache.iceberg.actions.SizeBasedFileRewritePlanner.MIN_INPUT_FILES;
import static org.apache.iceberg.actions.SizeBasedFileRewritePlanner.REWRITE_ALL;
import static org.apache.iceberg.actions.SizeBasedFileRewritePlanner.TARGET_FILE_SIZE_BYTES;

import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.iceberg.RewriteJobOrder;
import org.apache.iceberg.actions.RewriteDataFiles;
import org.apache.iceberg.actions.SizeBasedFileRewritePlanner;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/**
 * The options of {@code rewrite_data_files}, as the caller gave them. Each value has the form that
 * its key needs; {@link BinPacking} checks the ranges of those that choose files.
 */
public record RewriteOptions(Map<String, String> values) {
  private enum Form {
    FLAG("true or false"),
    INT("a whole number below 2^31"),
    LONG("a whole number"),
    BYTES("a number of bytes"),
    RATIO("a number"),
    ORDER("none, bytes-asc, bytes-desc, files-asc or files-desc");

    private final String description;

    Form(String description) {
      this.description = description;
    }

    boolean fits(String text) {
      try {
        Object unused =
            switch (this) {
              case FLAG -> text;
              case INT -> Integer.valueOf(text);
              case LONG, BYTES -> Long.valueOf(text);
              case RATIO -> Double.valueOf(text);
              case ORDER -> RewriteJobOrder.fromName(text);
            };
      } catch (IllegalArgumentException e) {
        return false;
      }
      return this != FLAG || text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false");
    }
  }

  private static final Map<String, Form> FORMS =
      Map.ofEntries(
          Map.entry(TARGET_FILE_SIZE_BYTES, Form.BYTES),
          Map.entry(MIN_FILE_SIZE_BYTES, Form.BYTES),
          Map.entry(MAX_FILE_SIZE_BYTES, Form.BYTES),
          Map.entry(MIN_INPUT_FILES, Form.INT),
          Map.entry(REWRITE_ALL, Form.FLAG),
          Map.entry(MAX_FILE_GROUP_SIZE_BYTES, Form.BYTES),
          Map.entry(MAX_FILE_GROUP_INPUT_FILES, Form.LONG),
          Map.entry(MAX_FILES_TO_REWRITE, Form.INT),
          Map.entry(DELETE_FILE_THRESHOLD, Form.INT),
          Map.entry(DELETE_RATIO_THRESHOLD, Form.RATIO),
          Map.entry(REWRITE_JOB_ORDER, Form.ORDER),
          Map.entry(OUTPUT_SPEC_ID, Form.INT),
          Map.entry(MAX_CONCURRENT_FILE_GROUP_REWRITES, Form.INT),
          Map.entry(PARTIAL_PROGRESS_ENABLED, Form.FLAG),
          Map.entry(PARTIAL_PROGRESS_MAX_COMMITS, Form.INT),
          Map.entry(PARTIAL_PROGRESS_MAX_FAILED_COMMITS, Form.INT),
          Map.entry(USE_STARTING_SEQUENCE_NUMBER, Form.FLAG),
          Map.entry(REMOVE_DANGLING_DELETES, Form.FLAG),
          // It tunes a cache in Spark's executors, which Dovetail does not use.
          Map.entry("cache-delete-files", Form.FLAG));

  private static final Map<String, Form> SORT_FORMS =
      Map.of(
          SortSelection.SELECT_BY_OVERLAP, Form.FLAG,
          SortSelection.MAX_OVERLAP_DEPTH, Form.INT,
          SortSelection.COMPRESSION_FACTOR, Form.RATIO,
          SortSelection.SHUFFLE_PARTITIONS_PER_FILE, Form.INT,
          SortSelection.VAR_LENGTH_CONTRIBUTION, Form.INT,
          SortSelection.MAX_OUTPUT_SIZE, Form.INT);

  public RewriteOptions {
    values = Map.copyOf(values);
    values.forEach(RewriteOptions::requireForm);
  }

  private static void requireForm(String key, String value) {
    Form form = FORMS.getOrDefault(key, SORT_FORMS.get(key));
    if (form != null && !form.fits(value)) {
      throw new IllegalArgumentException(
          "the option '" + key + "' must be " + form.description + ", not '" + value + "'");
    }
  }

  /** Iceberg's planner ignores keys that it does not know, so a typing error would pass. */
  void check(Set<String> strategyKeys) {
    Set<String> known = new TreeSet<>(FORMS.keySet());
    known.addAll(strategyKeys);
    for (String key : values.keySet()) {
      if (!known.contains(key)) {
        throw new IllegalArgumentException(
            "the option '"
                + key
                + (SORT_FORMS.containsKey(key)
                    ? "' belongs to another strategy or sort order"
                    : "' is unknown; use " + String.join(", ", known)));
      }
    }
    requirePositive(MAX_CONCURRENT_FILE_GROUP_REWRITES);
    SORT_FORMS.keySet().stream()
        .filter(key -> SORT_FORMS.get(key) == Form.INT)
        .forEach(this::requirePositive);
    if (!(PropertyUtil.propertyAsDouble(values, SortSelection.COMPRESSION_FACTOR, 1) > 0)) {
      throw new IllegalArgumentException(
          "the option '" + SortSelection.COMPRESSION_FACTOR + "' must be above 0");
    }
    if (partialProgress()) {
      requirePositive(PARTIAL_PROGRESS_MAX_COMMITS);
    }
  }

  /** For options that go to many tables, each with a strategy of its own. */
  public void checkForAnyStrategy() {
    check(SORT_FORMS.keySet());
  }

  private void requirePositive(String key) {
    if (number(key, 1) < 1) {
      throw new IllegalArgumentException(
          "the option '" + key + "' must be at least 1, not " + values.get(key));
    }
  }

  public @Nullable Long targetFileSize() {
    return PropertyUtil.propertyAsNullableLong(values, TARGET_FILE_SIZE_BYTES);
  }

  public boolean rewriteAll() {
    return flag(REWRITE_ALL, SizeBasedFileRewritePlanner.REWRITE_ALL_DEFAULT);
  }

  /** Whether the caller asks for files to be rewritten that nothing is wrong with. */
  boolean picksEveryFile() {
    return rewriteAll() || number(DELETE_FILE_THRESHOLD, 1) == 0;
  }

  long minFileSize(long target) {
    return PropertyUtil.propertyAsLong(
        values,
        MIN_FILE_SIZE_BYTES,
        (long) (target * SizeBasedFileRewritePlanner.MIN_FILE_SIZE_DEFAULT_RATIO));
  }

  long maxFileSize(long target) {
    return PropertyUtil.propertyAsLong(
        values,
        MAX_FILE_SIZE_BYTES,
        (long) (target * SizeBasedFileRewritePlanner.MAX_FILE_SIZE_DEFAULT_RATIO));
  }

  int maxFilesToRewrite() {
    return number(MAX_FILES_TO_REWRITE, Integer.MAX_VALUE);
  }

  RewriteJobOrder jobOrder() {
    return RewriteJobOrder.fromName(
        values.getOrDefault(REWRITE_JOB_ORDER, RewriteDataFiles.REWRITE_JOB_ORDER_DEFAULT));
  }

  public int concurrentGroups(int otherwise) {
    return number(MAX_CONCURRENT_FILE_GROUP_REWRITES, otherwise);
  }

  public boolean partialProgress() {
    return flag(PARTIAL_PROGRESS_ENABLED, RewriteDataFiles.PARTIAL_PROGRESS_ENABLED_DEFAULT);
  }

  public int maxCommits() {
    return partialProgress()
        ? number(
            PARTIAL_PROGRESS_MAX_COMMITS, RewriteDataFiles.PARTIAL_PROGRESS_MAX_COMMITS_DEFAULT)
        : 1;
  }

  public int maxFailedCommits() {
    return number(PARTIAL_PROGRESS_MAX_FAILED_COMMITS, maxCommits());
  }

  public boolean useStartingSequenceNumber() {
    return flag(
        USE_STARTING_SEQUENCE_NUMBER, RewriteDataFiles.USE_STARTING_SEQUENCE_NUMBER_DEFAULT);
  }

  public boolean removeDanglingDeletes() {
    return flag(REMOVE_DANGLING_DELETES, RewriteDataFiles.REMOVE_DANGLING_DELETES_DEFAULT);
  }

  int number(String key, int otherwise) {
    return PropertyUtil.propertyAsInt(values, key, otherwise);
  }

  boolean flag(String key, boolean otherwise) {
    return PropertyUtil.propertyAsBoolean(values, key, otherwise);
  }
}
