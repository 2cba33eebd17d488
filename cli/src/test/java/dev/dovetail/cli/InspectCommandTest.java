package dev.dovetail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InspectCommandTest {
  @TempDir Path folder;

  private static JsonNode inspect(Path path) throws IOException {
    return Outcome.of("inspect", path, "--json").succeeds().json();
  }

  private static List<String> kinds(JsonNode report) {
    return report.get("findings").findValuesAsText("kind");
  }

  @Test
  void countsAgreeWithDuckDb() throws IOException {
    Path in = DuckDb.smallFiles(folder.resolve("in"));
    JsonNode report = inspect(in);
    assertThat(report.get("rows").intValue()).isEqualTo(3000);
    assertThat(report.get("columns").findValuesAsText("name"))
        .containsExactly("id", "city", "address.zip", "address.street", "weight");
    assertThat(report.get("columns").findValuesAsText("bytes"))
        .isEqualTo(
            DuckDb.query(
                "select sum(total_compressed_size) from parquet_metadata(FILES) group by column_id order by column_id",
                in));
    assertThat(
            report.get("histogram").findValues("files").stream().mapToInt(JsonNode::intValue).sum())
        .isEqualTo(3);
    assertThat(DuckDb.query("select sum(size) from read_blob(FILES)", in))
        .containsExactly(report.get("bytes").asText());
  }

  @Test
  void theSuggestedCommandMendsEveryFinding() throws IOException {
    Path in = DuckDb.smallFiles(folder.resolve("it's $mine"));
    DuckDb.write(
        in.resolve("other.parquet"),
        "select range::int id, 'x' added from range(9000)",
        ", compression gzip, row_group_size 2048");
    JsonNode report = inspect(in);
    assertThat(kinds(report))
        .contains("small_files", "small_row_groups", "mixed_schemas", "mixed_codecs");
    String printArguments =
        "dovetail() { printf '%s\\n' \"$@\"; }; " + report.get("fix_command").asText();
    Outcome.of(
            Outcome.of(new ProcessBuilder("sh", "-c", printArguments).start())
                .out()
                .lines()
                .toArray())
        .succeeds();
    JsonNode after = inspect(folder.resolve("it's $mine-compacted"));
    assertThat(after.get("rows").intValue()).isEqualTo(12_000);
    assertThat(kinds(after)).isEmpty();
    assertThat(after.get("fix_command").isNull()).isTrue();
  }

  @Test
  void badFilesAreFindingsAndTheRestIsStillShown() throws IOException {
    Path in = DuckDb.smallFiles(folder.resolve("in"));
    Path cut = Files.writeString(in.resolve("cut.parquet"), "PAR1 and no more");
    Files.writeString(in.resolve("secret.parquet"), "PARE ciphertext PARE");
    DuckDb.write(in.resolve("text.parquet"), "select 'x' id", "");
    assertThat(kinds(inspect(in)))
        .contains("unreadable_file", "unsupported_file", "incompatible_schemas");
    assertThat(Outcome.of("inspect", in).succeeds().out())
        .contains("4 files", "cut.parquet", "secret.parquet");
    assertThat(Outcome.of("inspect", cut).status()).isEqualTo(ExitStatus.FAILED);
  }

  @Test
  void smallFilesThatMustStayApartAreNoFinding() throws IOException {
    String date = "select date '2020-01-01' d";
    String spark = ", kv_metadata {'org.apache.spark.version': '%s'}";
    DuckDb.write(folder.resolve("calendars/0.parquet"), date, spark.replace("%s", "2.4.8"));
    DuckDb.write(folder.resolve("calendars/1.parquet"), date, spark.replace("%s", "3.5.0"));
    DuckDb.write(folder.resolve("buckets/part-0_00000.c000.parquet"), date, "");
    DuckDb.write(folder.resolve("buckets/part-0_00001.c000.parquet"), date, "");
    assertThat(kinds(inspect(folder))).doesNotContain("small_files");
    DuckDb.write(folder.resolve("buckets/part-1_00001.c000.parquet"), date, "");
    assertThat(inspect(folder).at("/findings/0/files")).hasSize(2);
  }

  @Test
  void aTablesFolderGetsNoCommand() throws IOException {
    Path in = DuckDb.smallFiles(folder.resolve("in"));
    Files.writeString(
        Files.createDirectory(in.resolve("_delta_log")).resolve("00000000000000000000.json"), "{}");
    JsonNode report = inspect(in);
    assertThat(kinds(report)).contains("table_folder", "small_files");
    assertThat(report.get("fix_command").isNull()).isTrue();
  }

  @Test
  void wideFilesStayReadable() throws IOException {
    String columns =
        IntStream.range(0, 1000).mapToObj(i -> i + " c" + i).collect(Collectors.joining(", "));
    Path wide = DuckDb.write(folder.resolve("wide.parquet"), "select " + columns, "");
    assertThat(Outcome.of("inspect", wide).out())
        .contains("and 990 more")
        .satisfies(text -> assertThat(text.lines()).hasSizeLessThan(60));
    assertThat(Outcome.of("inspect", wide, "--verbose").out()).contains(" c0 ", " c999 ");
  }

  @Test
  void controlCharactersInNamesAreSpelledOut() throws IOException {
    Path file =
        DuckDb.write(folder.resolve("a\u001b[2J.parquet"), "select 1 \"x\u001b[31m\n\u009b\"", "");
    assertThat(Outcome.of("inspect", file).succeeds().out())
        .contains("a\\u001b[2J", "x\\u001b[31m\\u000a\\u009b")
        .doesNotContain("\u001b", "\u009b");
    assertThat(inspect(file).get("columns").get(0).get("name").asText())
        .isEqualTo("x\u001b[31m\n\u009b");
  }
}
