package dev.dovetail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VerifyCommandTest {
  @TempDir Path folder;

  @Test
  void acceptsACompactionGivenItsOptions() throws IOException {
    Path in = DuckDb.smallFiles(folder.resolve("in"));
    Path out = folder.resolve("out");
    Outcome.of("compact", in, "-o", out, "--drop-column", "address.zip").succeeds();
    assertThat(Outcome.of("verify", in, out, "--drop-column", "address.zip").succeeds().out())
        .contains("Same: 3,000 rows", "same order");
    assertThat(Outcome.of("verify", in, out).status()).isEqualTo(ExitStatus.DIFFERENT);
  }

  @Test
  void namesTheFolderFileColumnAndRow() throws IOException {
    DuckDb.write(folder.resolve("a/day=1/0.parquet"), "select range id from range(5)", "");
    Path changed =
        DuckDb.write(
            folder.resolve("b/day=1/0.parquet"),
            "select if(range = 3, 9, range) id from range(5)",
            "");
    Outcome text = Outcome.of("verify", folder.resolve("a"), folder.resolve("b"));
    assertThat(text.status()).isEqualTo(ExitStatus.DIFFERENT);
    assertThat(text.out()).contains("folder day=1: column id has 9 in row 3 of " + changed);
    JsonNode difference =
        Outcome.of("verify", folder.resolve("a"), folder.resolve("b"), "--json")
            .json()
            .get("differences")
            .get(0);
    assertThat(
            Stream.of("folder", "file", "column", "row")
                .map(field -> difference.get(field).asText()))
        .containsExactly("day=1", changed.toString(), "id", "3");
  }

  @Test
  void aMissingSideIsWrongUsage() {
    Outcome.of("verify", folder, folder.resolve("absent")).fails(ExitStatus.USAGE, "absent");
    Outcome.of("verify", folder).fails(ExitStatus.USAGE, "'B'");
  }
}
