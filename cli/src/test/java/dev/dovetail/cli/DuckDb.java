package dev.dovetail.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Writes the tests' inputs, and reads their outputs. */
final class DuckDb {
  private DuckDb() {}

  static Path write(Path file, String select, String options) throws IOException {
    Files.createDirectories(file.getParent());
    rows("copy (" + select + ") to " + literal(file) + " (format parquet" + options + ")");
    return file;
  }

  /** Three files of 1,000 rows, with ids that count up from 0. */
  static Path smallFiles(Path folder) throws IOException {
    for (int i = 0; i < 3; i++) {
      write(
          folder.resolve("part-" + i + ".parquet"),
          "select range + "
              + 1000 * i
              + " id, 'city' || range % 7 city, {zip: range, street: 'x'} address, sqrt(range) weight from range(1000)",
          "");
    }
    return folder;
  }

  /** The first column of a query in which {@code FILES} stands for a folder's files. */
  static List<String> query(String select, Path folder) throws IOException {
    return rows(select.replace("FILES", literal(folder.resolve("**/*.parquet"))));
  }

  /** The same for a list of files. */
  static List<String> query(String select, List<Path> files) throws IOException {
    return rows(select.replace("FILES", files.stream().map(DuckDb::literal).toList().toString()));
  }

  private static List<String> rows(String sql) throws IOException {
    try (Connection duckdb = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duckdb.createStatement()) {
      List<String> rows = new ArrayList<>();
      if (statement.execute(sql)) {
        try (ResultSet result = statement.getResultSet()) {
          while (result.next()) {
            rows.add(result.getString(1));
          }
        }
      }
      return rows;
    } catch (SQLException e) {
      throw new IOException(e);
    }
  }

  private static String literal(Path path) {
    return "'" + path.toString().replace("'", "''") + "'";
  }
}
