package dev.dovetail.bench;

import dev.dovetail.bench.peer.DuckDb;
import dev.dovetail.format.order.RowOrder;
import dev.dovetail.format.order.SortKey;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** What DuckDB finds of the order of files, for integer keys. */
record Layouts(DuckDb db, List<Path> files) {
  /** Along a curve, a key moves far less from row to row than it varies in all. */
  private static final double LONGEST_CURVE_STEP = 0.25;

  /** Why the files are not in an order of one ascending key, or of a curve. */
  Optional<String> fault(RowOrder order) throws SQLException {
    for (SortKey key : order.keys()) {
      String steps =
          """
          (SELECT k, k - lag(k) OVER (PARTITION BY filename ORDER BY file_row_number) AS step
           FROM (SELECT "%s" AS k, filename, file_row_number
                 FROM read_parquet(%s, filename = true, file_row_number = true)))"""
              .formatted(key.column(), DuckDb.literal(files));
      String test =
          order.isCurve()
              ? "avg(abs(step)) < " + LONGEST_CURVE_STEP + " * stddev(k)"
              : "min(step) >= 0";
      if (!db.column("SELECT " + test + " FROM " + steps).equals(List.of("true"))) {
        return Optional.of("the output is not in the order " + order);
      }
    }
    return Optional.empty();
  }

  long rowGroups() throws SQLException {
    return db.numbers(
            "SELECT sum(num_row_groups) FROM parquet_file_metadata(" + DuckDb.literal(files) + ")")
        .get(0)[0];
  }

  /**
   * The share of all rows that lies in the row groups whose bounds hold a value of a column. It is
   * the mean over the values of all rows.
   */
  double shareRead(String column) throws SQLException {
    String query =
        """
        WITH probes AS (SELECT "%1$s" AS k, count(*) AS weight FROM %2$s WHERE k IS NOT NULL GROUP BY k),
          groups AS (
            SELECT row_group_num_rows AS size, stats_min_value::BIGINT AS low, stats_max_value::BIGINT AS high
            FROM parquet_metadata(%3$s) WHERE path_in_schema = '%1$s')
        SELECT sum(weight * size) / (SELECT sum(weight) FROM probes) / (SELECT sum(size) FROM groups)
        FROM probes JOIN groups ON k BETWEEN low AND high"""
            .formatted(column, DuckDb.rowsOf(files), DuckDb.literal(files));
    return Double.parseDouble(db.column(query).get(0));
  }
}
