package dev.dovetail.bench;

import dev.dovetail.bench.data.Folders;
import dev.dovetail.bench.peer.DuckDb;
import dev.dovetail.bench.result.FileStats;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * What DuckDB reads from a set of files. The digest does not depend on the order of the rows, which
 * peers do not keep.
 */
record Content(List<String> columns, long rows, String digest, FileStats stats) {
  /** A short scan is noisy, and cheap to repeat. */
  private static final int MOST_SCANS = 3;

  private static final double SCAN_BUDGET_SECONDS = 0.5;
  private static final Pattern NESTED_TYPE = Pattern.compile("STRUCT\\(|MAP\\(|\\[]");

  static Content read(DuckDb db, List<Path> files) throws IOException, SQLException {
    return read(db, files, DuckDb.rowsOf(files));
  }

  /** The rows of a DuckDB table or query on these files. */
  static Content read(DuckDb db, List<Path> files, String table) throws IOException, SQLException {
    List<String> columns =
        db.column("SELECT column_name || ' ' || column_type FROM (DESCRIBE FROM " + table + ")");
    String query =
        "SELECT unnest([rows, hashes]) FROM (SELECT count(*) AS rows,"
            + " coalesce(sum(hash(whole_row)), 0) AS hashes FROM "
            + table
            + " whole_row)";
    List<String> scan;
    DoubleSummaryStatistics seconds = new DoubleSummaryStatistics();
    do {
      long start = System.nanoTime();
      scan = db.column(query);
      seconds.accept((System.nanoTime() - start) / 1e9);
    } while (seconds.getCount() < MOST_SCANS && seconds.getSum() < SCAN_BUDGET_SECONDS);
    String digest = scan.get(1);
    if (columns.stream().anyMatch(NESTED_TYPE.asPredicate())) {
      // DuckDB's hash does not tell an empty list from a null one. Their text does.
      digest += db.column("SELECT sum(hash(whole_row::VARCHAR)) FROM " + table + " whole_row");
    }
    return new Content(
        columns,
        Long.parseLong(scan.get(0)),
        digest,
        new FileStats(
            files.size(),
            new Layouts(db, files).rowGroups(),
            Folders.bytes(files),
            seconds.getMin()));
  }

  Optional<String> differenceFrom(Content input) {
    if (!columns.equals(input.columns)) {
      return Optional.of("the output's columns or their types differ from the input's");
    }
    if (rows != input.rows) {
      return Optional.of("the output has " + rows + " rows instead of " + input.rows);
    }
    return digest.equals(input.digest)
        ? Optional.empty()
        : Optional.of("the output's values differ from the input's");
  }
}
