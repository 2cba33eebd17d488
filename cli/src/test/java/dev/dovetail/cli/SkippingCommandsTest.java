package dev.dovetail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dovetail.iceberg.PathTables;
import dev.dovetail.iceberg.SortPolicy;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code inspect} shows how well the data lets readers skip. */
class SkippingCommandsTest {
  @TempDir Path folder;

  private static Map<String, Double> depths(JsonNode report) {
    Map<String, Double> depths = new HashMap<>();
    for (JsonNode column : report.get("columns")) {
      depths.put(column.get("name").asText(), column.get("clustering_depth").asDouble());
    }
    return depths;
  }

  @Test
  void depthIsMeasuredWithinEachFolder() throws IOException {
    DuckDb.smallFiles(folder.resolve("day=1"));
    DuckDb.smallFiles(folder.resolve("day=2"));

    JsonNode report = Outcome.of("inspect", folder, "--json").succeeds().json();

    assertThat(depths(report)).containsEntry("id", 1.0).containsEntry("city", 3.0);
    assertThat(Outcome.of("inspect", folder).succeeds().out())
        .containsPattern("Clustering depth(?s:.*)city +3.0 +3.0");
  }

  @Test
  void aProbeOfAFolderCountsWhatIsLeftToRead() throws IOException {
    DuckDb.smallFiles(folder);

    JsonNode probe =
        Outcome.of("inspect", folder, "--probe", "id = 1234", "--json")
            .succeeds()
            .json()
            .get("probe");

    assertThat(probe.get("files").intValue()).isEqualTo(1);
    assertThat(probe.get("rows").intValue()).isEqualTo(1000);
    assertThat(probe.at("/all/files").intValue()).isEqualTo(3);
    assertThat(Outcome.of("inspect", folder, "--probe", "id = 1234").succeeds().out())
        .containsPattern("after row-group bounds +1 +1 .* 33.3%");
    Outcome.of("inspect", folder, "--probe", "idd = 1").fails(2, "no column idd");
  }

  @Test
  void aProbeOfATableFollowsPartitionsAndRenamedColumns() throws IOException {
    Outcome.of(
            "generate",
            "--table",
            folder,
            "--rows",
            "2K",
            "--files",
            4,
            "--partition-by",
            "ss_store_sk")
        .succeeds();
    PathTables.load(folder.toString())
        .updateSchema()
        .renameColumn("ss_ticket_number", "ticket")
        .commit();
    String holding =
        DuckDb.query(
                "select count(*) from (select min(ss_ticket_number) a, max(ss_ticket_number) b from read_parquet(FILES, filename = true, hive_partitioning = false) where ss_store_sk = 1 group by filename) where b >= 100",
                folder.resolve("data"))
            .get(0);

    JsonNode report =
        Outcome.of(
                "inspect",
                "--table",
                folder,
                "--probe",
                "ss_store_sk = 1 and ticket >= 100",
                "--json")
            .succeeds()
            .json();

    assertThat(report.at("/probe/after_listing/files").asText())
        .isEqualTo(holding)
        .isNotEqualTo("0");
    assertThat(report.at("/probe/files").asText()).isEqualTo(holding);
    assertThat(report.at("/probe/all/rows").intValue()).isEqualTo(2000);
    assertThat(depths(report)).containsEntry("ticket", 1.0);
    assertThat(depths(report).get("ss_item_sk")).isBetween(3.0, 4.0);
    Outcome.of("inspect", "--table", folder, "--probe", "ss_ticket_number = 1")
        .fails(2, "no column");
  }

  @Test
  void aTableIsClusteredByItsPolicyOnceAndTheGainShows() throws IOException {
    Outcome.of("generate", "--table", folder, "--rows", "8K", "--files", 8).succeeds();
    Outcome.of("compact", "--table", folder, "--strategy", "sort").fails(2, "no sort order");
    Outcome.of("compact", "--table", folder, "--sort-order", "item").fails(2, "no column item");
    PathTables.load(folder.toString())
        .updateProperties()
        .set(SortPolicy.KEY, "hilbert(#3,#4)")
        .commit();
    assertThat(Outcome.of("inspect", "--table", folder).succeeds().out())
        .contains("--strategy sort");
    Object[] sort = {
      "compact", "--table", folder, "--strategy", "sort", "--target-file-size", "64KiB"
    };

    Outcome.of(sort).succeeds();

    JsonNode report = Outcome.of("inspect", "--table", folder, "--json").succeeds().json();
    assertThat(depths(report).get("ss_item_sk"))
        .isLessThan(0.7 * report.get("file_count").intValue());
    Object[] dryRun = Stream.concat(Stream.of(sort), Stream.of("--dry-run")).toArray();
    assertThat(Outcome.of(dryRun).succeeds().out())
        .contains("Nothing to compact", "it is in a sorted run");
  }
}
