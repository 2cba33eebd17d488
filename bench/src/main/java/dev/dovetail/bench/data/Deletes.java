package dev.dovetail.bench.data;

import dev.dovetail.bench.peer.DuckDb;
import java.nio.file.Path;
import java.util.List;

/**
 * The rows that a table of store_sales files has deleted, and how. They are picked by a hash of
 * their key, so that DuckDB can tell without the delete files which rows are left.
 */
public enum Deletes {
  NONE("false"),

  /** 1% of the rows, by a position delete file for each data file. */
  SCATTERED(Deletes.KEY_HASH + " % 100 = 0"),

  /** The same, in every tenth file. */
  ONE_FILE_IN_TEN(Deletes.KEY_HASH + " % 100 = 0 AND file_index % 10 = 0"),

  /**
   * A commit for each data file, with equality deletes for all of its own keys, as Flink writes in
   * upsert mode, and for some keys of the files before it. About 5% of the rows are gone.
   */
  UPSERT(Deletes.DELETING_COMMIT + " BETWEEN file_index + 1 AND {files} - 1");

  static final String KEY_HASH = "hash(ss_item_sk, ss_ticket_number)";
  static final String DELETING_COMMIT = "(" + KEY_HASH + " % (10 * {files}))";

  private final String condition;

  Deletes(String condition) {
    this.condition = condition;
  }

  /** A DuckDB query's {@code FROM} and {@code WHERE} for the deleted rows of these files. */
  String deletedRows(List<Path> files) {
    return " FROM " + DuckDb.rowsOf(files) + " WHERE " + forFiles(condition, files);
  }

  /** A DuckDB table of the other rows. */
  public String liveRows(List<Path> files) {
    return this == NONE
        ? DuckDb.rowsOf(files)
        : "(FROM " + DuckDb.rowsOf(files) + " WHERE NOT (" + forFiles(condition, files) + "))";
  }

  static String forFiles(String sql, List<Path> files) {
    return sql.replace("{files}", Integer.toString(files.size()));
  }
}
