package dev.dovetail.bench.peer;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.stream.Collectors;

/** An in-memory DuckDB that downloads no extension and keeps no file's bytes between queries. */
public final class DuckDb implements AutoCloseable {
  private final Connection connection;

  public DuckDb(int threads) throws SQLException {
    Properties settings = new Properties();
    settings.setProperty("autoinstall_known_extensions", "false");
    settings.setProperty("autoload_known_extensions", "false");
    settings.setProperty("threads", Integer.toString(threads));
    connection = DriverManager.getConnection("jdbc:duckdb:", settings);
    execute("SET enable_external_file_cache = false");
    execute("SET preserve_insertion_order = false");
  }

  public void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** The first column of a query's rows. */
  public List<String> column(String sql) throws SQLException {
    List<String> values = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      while (rows.next()) {
        values.add(rows.getString(1));
      }
    }
    return values;
  }

  /** The rows of a query whose columns are all integers. */
  public List<long[]> numbers(String sql) throws SQLException {
    List<long[]> values = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      int columns = rows.getMetaData().getColumnCount();
      while (rows.next()) {
        long[] row = new long[columns];
        for (int i = 0; i < columns; i++) {
          row[i] = rows.getLong(i + 1);
        }
        values.add(row);
      }
    }
    return values;
  }

  /** The table of these files' rows. A {@code =} in a folder's name adds no column. */
  public static String rowsOf(List<Path> files) {
    return "read_parquet(" + literal(files) + ", hive_partitioning = false)";
  }

  public static String literal(List<Path> files) {
    return files.stream().map(DuckDb::literal).collect(Collectors.joining(", ", "[", "]"));
  }

  public static String literal(Path file) {
    return "'" + file.toString().replace("'", "''") + "'";
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
