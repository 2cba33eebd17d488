package dev.dovetail.engine.inspect;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One thing that is wrong with a layout.
 *
 * @param files those that it concerns
 * @param remedy null if a compaction cannot mend it
 */
public record Finding(Kind kind, String message, List<String> files, @Nullable Remedy remedy) {
  /** What is wrong, in the order in which findings are listed. */
  public enum Kind {
    TABLE_FOLDER,
    UNREADABLE_FILE,
    UNSUPPORTED_FILE,
    SMALL_FILES,
    OVERSIZED_FILES,
    DELETES,
    DANGLING_DELETES,
    OLD_PARTITION_SPEC,
    DROPPED_COLUMNS,
    SMALL_ROW_GROUPS,
    MIXED_SCHEMAS,
    INCOMPATIBLE_SCHEMAS,
    LEGACY_CODEC,
    MIXED_CODECS,
    OTHER_CODEC,
    MISSING_STATISTICS,
    MISSING_PAGE_INDEX
  }

  /** A limit, as a message gives it. */
  public static String size(long bytes) {
    return bytes >= 10 << 20
        ? (bytes >> 20) + " MiB"
        : bytes >= 10 << 10 ? (bytes >> 10) + " KiB" : bytes + " bytes";
  }
}
