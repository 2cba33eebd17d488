package dev.dovetail.bench.suite;

import dev.dovetail.bench.peer.Job;
import java.util.Map;

/**
 * A column to set to null.
 *
 * @param where SQL that Spark, DuckDB and Dovetail all read
 */
public record Expiry(String column, String where) {
  /** What should be left of a DuckDB table or query. */
  public String appliedTo(String rows) {
    return "(SELECT * REPLACE (CASE WHEN %s THEN NULL ELSE %s END AS %s) FROM %s)"
        .formatted(where, column, column, rows);
  }

  Map<String, String> options() {
    return Map.of(Job.EXPIRED_COLUMN, column, Job.EXPIRED_ROWS, where);
  }
}
