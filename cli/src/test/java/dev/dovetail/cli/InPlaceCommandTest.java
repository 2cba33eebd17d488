package dev.dovetail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InPlaceCommandTest {
  @TempDir Path temp;
  private Path in;

  @BeforeEach
  void writeInputs() throws IOException {
    in = DuckDb.smallFiles(temp.resolve("in"));
  }

  private List<String> filesAndRows() throws IOException {
    return DuckDb.query(
        "select count(distinct filename) || ' ' || count(*) from read_parquet(FILES, filename = true)",
        in);
  }

  @Test
  void leavesYoungFilesVerifiesByDefaultAndUndoes() throws IOException {
    assertThat(Outcome.of("compact", in, "--in-place").succeeds().out())
        .contains("Nothing to compact", "--min-age 15m");

    JsonNode done =
        Outcome.of("compact", in, "--in-place", "--min-age", "0s", "--json").succeeds().json();
    assertThat(done.get("verified").asBoolean()).isTrue();
    assertThat(done.get("rewritten_data_files_count").asInt()).isEqualTo(3);
    assertThat(filesAndRows()).containsExactly("1 3000");

    assertThat(Outcome.of("compact", in, "--in-place", "--undo", "--dry-run").succeeds().out())
        .contains("Would restore 3 files");
    JsonNode undone = Outcome.of("compact", in, "--in-place", "--undo", "--json").succeeds().json();
    assertThat(undone.get("restored_data_files_count").asInt()).isEqualTo(3);
    assertThat(filesAndRows()).containsExactly("3 3000");
    assertThat(Outcome.of("compact", in, "--in-place", "--undo").succeeds().out())
        .contains("Nothing to undo");
  }

  @Test
  void canDoWithoutVerificationAndOriginals() throws IOException {
    Outcome outcome =
        Outcome.of(
            "compact",
            in,
            "--in-place",
            "--min-age=0",
            "--keep-originals=0",
            "--no-verify",
            "--json");

    assertThat(outcome.succeeds().json().get("verified").asBoolean()).isFalse();
    assertThat(in.toFile().list()).hasSize(1);
  }

  @Test
  void aSortIsNotRepeated() throws IOException {
    Object[] sort = {"compact", in, "--in-place", "--min-age=0", "--sort-order", "id desc"};

    assertThat(Outcome.of(sort).succeeds().out())
        .contains("3 files into 1", "verified", "for 3d; --undo");
    assertThat(Outcome.of(sort).succeeds().out()).contains("Nothing to compact");
    assertThat(DuckDb.query("select id from FILES limit 2", in)).containsExactly("2999", "2998");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --in-place -o out                    | no -o
          --in-place other                     | one folder
          --in-place --min-age 5               | --min-age
          --in-place --bucketed --not-bucketed | either
          --in-place --undo --merge-schemas    | --undo
          --in-place --table db.t              | --in-place
          --keep-originals 1d -o out           | are for --in-place
          """)
  void refusesWrongUsage(String options, String words) {
    Outcome.of(Stream.concat(Stream.of("compact", in), Stream.of(options.split(" "))).toArray())
        .fails(2, words);
  }
}
