package dev.dovetail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompactCommandTest {
  private static final String ALL_ROWS = "select row::text from read_parquet(FILES) row";

  private static Path in;
  @TempDir Path folder;
  private Path out;

  @BeforeAll
  static void writeInput(@TempDir Path shared) throws IOException {
    in = DuckDb.smallFiles(shared.resolve("in"));
  }

  @BeforeEach
  void nameOutput() {
    out = folder.resolve("out");
  }

  private Outcome compact(String options) {
    return Outcome.of(
        Stream.concat(Stream.of("compact", in, "-o", out), Stream.of(options.split(" ")))
            .toArray());
  }

  @Test
  void mergesFilesAndReportsInJson() throws IOException {
    JsonNode report = compact("--json --verify").succeeds().json();
    assertThat(DuckDb.query(ALL_ROWS, out)).hasSize(3000).isEqualTo(DuckDb.query(ALL_ROWS, in));
    Map.of(
            "rewritten_data_files_count",
            3,
            "added_data_files_count",
            1,
            "failed_data_files_count",
            0,
            "removed_delete_files_count",
            0,
            "rows_before",
            3000,
            "rows_after",
            3000,
            "row_groups_before",
            3,
            "row_groups_after",
            1)
        .forEach(
            (field, value) ->
                assertThat(report.required(field).intValue()).as(field).isEqualTo(value));
    String size = "select sum(size) from read_blob(FILES)";
    assertThat(DuckDb.query(size, in))
        .containsExactly(report.get("rewritten_bytes_count").asText());
    assertThat(DuckDb.query(size, out)).containsExactly(report.get("bytes_after").asText());
    assertThat(report.get("bytes_by_tier").fieldNames())
        .toIterable()
        .containsExactly("rowgroup", "page", "row");
    assertThat(report.get("verified").booleanValue()).isTrue();
    assertThat(report.get("snapshot_ids")).isEmpty();
  }

  @Test
  void theLastOfVerifyAndNoVerifyWins() throws IOException {
    assertThat(
            compact("--json --verify --no-verify").succeeds().json().get("verified").booleanValue())
        .isFalse();
  }

  @Test
  void aDryRunGivesReasonsAndWritesNothing() throws IOException {
    JsonNode plan =
        compact("--dry-run --json --copy-row-groups-over 0").succeeds().json().get("plan");
    assertThat(plan.get(0).get("tier").asText()).isEqualTo("rowgroup");
    assertThat(compact("--dry-run --copy-row-groups-over 0").succeeds().out())
        .contains("Would compact 3 files into 1", plan.get(0).get("reason").asText());
    assertThat(folder).isEmptyDirectory();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      --codec ZSTD:9                        | select distinct compression from parquet_metadata(FILES)                                  | ZSTD
      --copy-row-groups-over 0              | select count(distinct row_group_id) from parquet_metadata(FILES)                          | 3
      --row-group-size 16kb --tiers page,row | select max(row_group_id) > 0 from parquet_metadata(FILES)                                | true
      --target-file-size=16KiB --threads 1 --memory 64m | select count(*) > 1 from glob(FILES)                                          | true
      --drop-column address.zip --drop-column weight | select string_agg(concat(column_name, ' ', column_type)) from (describe from FILES)  | id BIGINT,city VARCHAR,address STRUCT(street VARCHAR)
      --bloom-filter id                     | select bloom_filter_offset > 0 from parquet_metadata(FILES) where column_id = 0           | true
      --writer-version V2                   | select encodings like '%DELTA%' from parquet_metadata(FILES) where column_id = 0          | true
      --encoding smallest                   | select encodings like '%DELTA%' from parquet_metadata(FILES) where column_id = 0          | true
      """)
  void anOptionShowsInTheOutput(String options, String query, String expected) throws IOException {
    assertThat(compact("--verify " + options).succeeds().out())
        .contains("Compacted 3 files", "verified");
    assertThat(DuckDb.query(query, out)).containsExactly(expected);
  }

  @Test
  void mergesSchemasAndReportsStrayFiles() throws IOException {
    Path more = folder.resolve("more");
    DuckDb.write(more.resolve("0.parquet"), "select 1::int id", "");
    DuckDb.write(more.resolve("1.parquet"), "select 2::bigint id, 'x' added", "");
    Files.writeString(more.resolve("README.md"), "notes");
    assertThat(
            Outcome.of("compact", more, "-o", out, "--merge-schemas", "--verify").succeeds().out())
        .contains("2 files into 1", "README.md");
    assertThat(DuckDb.query(ALL_ROWS, out))
        .containsExactly("{'id': 1, 'added': NULL}", "{'id': 2, 'added': x}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      --target-file-size big             | --target-file-size
      --row-group-size 0                 | --row-group-size
      --codec xz                         | use zstd
      --codec snappy:3                   | --codec
      --writer-version v3                | --writer-version
      --allow-encoding byte_stream_split | --encoding smallest
      --tiers fast                       | fast
      --threads 0                        | threads
      --memory 512                       | --memory
      --memory 100tb                     | JAVA_OPTS=-Xmx
      --drop-column nope                 | nope
      --bloom-filter nope                | nope
      --dry-rum                          | --dry-run?
      ftp://localhost/data               | neither a local path
      @absent                            | @absent
      """)
  void wrongUsageIsNamed(String options, String named) {
    compact(options).fails(ExitStatus.USAGE, named);
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void bothEndsAreNeeded() {
    Outcome.of("compact", in).fails(ExitStatus.USAGE, "-o DIR");
    Outcome.of("compact", "-o", out).fails(ExitStatus.USAGE, "PATH");
  }

  @Test
  void verboseAddsTheStackTrace() {
    assertThat(compact("--tiers fast --verbose").err()).contains("at dev.dovetail.");
  }

  @Test
  void aTerminalGetsABarThatIsWiped() {
    StringWriter err = new StringWriter();
    Commands.run(
        new Console(new PrintWriter(new StringWriter()), new PrintWriter(err), true),
        "compact",
        in.toString(),
        "-o",
        out.toString());
    assertThat(err.toString()).contains("\rCompacting 100%").endsWith(" \r").doesNotContain("\n");
  }
}
