package dev.dovetail.iceberg.internal;

import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.iceberg.actions.RewriteDataFiles;
import org.apache.iceberg.actions.SizeBasedFileRewritePlanner;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/** The options of {@code rewrite_data_files}, as the caller gave them. */
public record RewriteOptions(Map<String, String> values) {
  public @Nullable Long targetFileSize() {
    return values.containsKey(RewriteDataFiles.TARGET_FILE_SIZE_BYTES)
        ? number(RewriteDataFiles.TARGET_FILE_SIZE_BYTES, 0)
        : null;
  }

  public boolean useStartingSequenceNumber() {
    return flag(
        RewriteDataFiles.USE_STARTING_SEQUENCE_NUMBER,
        RewriteDataFiles.USE_STARTING_SEQUENCE_NUMBER_DEFAULT);
  }

  SizeGoal goal(long target) {
    return new SizeGoal(
        number(
            SizeBasedFileRewritePlanner.MIN_FILE_SIZE_BYTES,
            (long) (target * SizeBasedFileRewritePlanner.MIN_FILE_SIZE_DEFAULT_RATIO)),
        number(
            SizeBasedFileRewritePlanner.MAX_FILE_SIZE_BYTES,
            (long) (target * SizeBasedFileRewritePlanner.MAX_FILE_SIZE_DEFAULT_RATIO)),
        flag(
            SizeBasedFileRewritePlanner.REWRITE_ALL,
            SizeBasedFileRewritePlanner.REWRITE_ALL_DEFAULT));
  }

  /** Iceberg's planner ignores keys that it does not know, so a typing error would pass. */
  void requireKnown(Set<String> plannerKeys) {
    Set<String> known = new TreeSet<>(plannerKeys);
    known.add(RewriteDataFiles.USE_STARTING_SEQUENCE_NUMBER);
    for (String key : values.keySet()) {
      if (!known.contains(key)) {
        throw new IllegalArgumentException(
            "the option '" + key + "' is not supported; use " + String.join(", ", known));
      }
    }
  }

  private long number(String key, long otherwise) {
    try {
      return PropertyUtil.propertyAsLong(values, key, otherwise);
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(
          "the option '" + key + "' must be a number of bytes, not '" + values.get(key) + "'", e);
    }
  }

  private boolean flag(String key, boolean otherwise) {
    String value = values.getOrDefault(key, Boolean.toString(otherwise));
    if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
      throw new IllegalArgumentException(
          "the option '" + key + "' must be true or false, not '" + value + "'");
    }
    return Boolean.parseBoolean(value);
  }
}
