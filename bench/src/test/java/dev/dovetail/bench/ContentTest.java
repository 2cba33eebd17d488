package dev.dovetail.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.bench.peer.DuckDb;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContentTest {
  @TempDir Path folder;
  @AutoClose final DuckDb db;

  ContentTest() throws SQLException {
    db = new DuckDb(1);
  }

  private Content of(String rows) throws IOException, SQLException {
    Path file = folder.resolve("rows.parquet");
    db.execute("COPY (VALUES " + rows + ") TO " + DuckDb.literal(file));
    return Content.read(db, List.of(file));
  }

  @Test
  void theOrderOfRowsDoesNotCount() throws Exception {
    assertThat(of("(1, [2]), (3, NULL)").differenceFrom(of("(3, NULL), (1, [2])"))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          (1, 2), (3, 4)          | (1, 2), (3, 5)          | values
          (1, 2), (3, 4)          | (1, 4), (3, 2)          | values
          (1, 2), (3, 4)          | (2, 1), (4, 3)          | values
          (1, 2), (3, 0)          | (1, 2), (3, NULL)       | values
          (1), (1), (2)           | (3), (3), (2)           | values
          ([1]), ([])             | ([1]), (NULL)           | values
          ([[1], [2, 3]])         | ([[1, 2], [3]])         | values
          (1), (2)                | (1), (2), (2)           | 3 rows instead of 2
          (1)                     | (1::BIGINT)             | types
          """)
  void anyOtherChangeIsFound(String input, String output, String message) throws Exception {
    assertThat(of(output).differenceFrom(of(input))).get().asString().contains(message);
  }
}
