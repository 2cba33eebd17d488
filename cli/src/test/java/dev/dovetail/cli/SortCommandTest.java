package dev.dovetail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SortCommandTest {
  private static final String IDS = "select id from read_parquet(FILES)";

  private static Path in;
  @TempDir Path folder;

  @BeforeAll
  static void writeInput(@TempDir Path shared) throws IOException {
    in = DuckDb.smallFiles(shared.resolve("in"));
  }

  private Path out() {
    return folder.resolve("out");
  }

  private Outcome compact(Object... options) {
    return Outcome.of(
        Stream.concat(Stream.of("compact", in, "-o", out()), Stream.of(options)).toArray());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "City desc, address.zip | city desc, address.zip, id",
        "truncate(100, id) desc, city | id // 100 desc, city, id"
      })
  void sortsAsDuckDbDoesAndVerifiesTheMovedRows(String order, String sql) throws IOException {
    assertThat(
            compact("--sort-order", order, "--verify", "--json")
                .succeeds()
                .json()
                .get("verified")
                .booleanValue())
        .isTrue();

    assertThat(DuckDb.query(IDS, out())).isEqualTo(DuckDb.query(IDS + " order by " + sql, in));
  }

  @Test
  void saysInADryRunThatRowsAreDecoded() {
    assertThat(compact("--sort-order", "hilbert(id, city)", "--dry-run").succeeds().out())
        .contains("rows are reordered");

    assertThat(out()).doesNotExist();
  }

  @Test
  void refusesWrongUsageBeforeAnyWork() {
    compact("--strategy", "sort").fails(2, "--sort-order");
    compact("--strategy", "binpack", "--sort-order", "id").fails(2, "binpack");
    compact("--sort-order", "id up").fails(2, "'up'");
    compact("--sort-order", "town", "--dry-run").fails(2, "town", "city");
    compact("--sort-order", "days(city)").fails(2, "city");
    compact("--sort-order", "id", "--spill-dir", in.resolve("part-0.parquet"))
        .fails(2, "--spill-dir");

    assertThat(folder).isEmptyDirectory();
  }
}
