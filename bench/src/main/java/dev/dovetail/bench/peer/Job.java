package dev.dovetail.bench.peer;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Files to compact, and the settings that every peer gets. Sizes are in stored bytes.
 *
 * @param inputs cached files, which must not be changed
 * @param table a path-based Iceberg table of the inputs, whose properties repeat these settings
 * @param codec {@code snappy} or {@code zstd}, at level 3
 * @param writerVersion Parquet's writer version for the output, 1 or 2
 * @param options what a suite asks of one peer in particular
 */
public record Job(
    List<Path> inputs,
    long rows,
    Path table,
    String codec,
    int writerVersion,
    long targetFileSize,
    long rowGroupSize,
    int threads,
    Map<String, String> options) {

  /** The option that holds the order to sort in, spelled as for {@code rewrite_data_files}. */
  public static final String SORT_ORDER = "sort-order";

  /** The option that names a column to set to null, instead of compacting. */
  public static final String EXPIRED_COLUMN = "expired-column";

  /** The option that holds the SQL predicate of the rows in which it becomes null. */
  public static final String EXPIRED_ROWS = "expired-rows";

  /** An empty folder for the {@code .parquet} files of a peer that does not commit. */
  public Path output() {
    return table.resolve("data");
  }
}
