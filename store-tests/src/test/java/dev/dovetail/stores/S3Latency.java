package dev.dovetail.stores;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Prints how much longer the jar takes for tiny files on S3 when each request is held back. It is a
 * measurement, which runs only when it is named.
 */
class S3Latency {
  private static final int FILES = 3000;
  private static final int DELAY_MILLIS = 30;

  @ParameterizedTest
  @CsvSource({"1, 1", "600, 1", "1, 300"})
  void measure(int partitions, int commits, @TempDir Path home) throws IOException {
    S3Server s3 = S3Server.shared();
    s3.relay().reset(0);
    Map<String, String> properties = s3.stockProperties();
    properties.put("warehouse", "s3://" + s3.newBucket());
    Map<String, String> settings = s3.properties();
    settings.put("uri", "sqlite:///catalog.db");
    try (JdbcCatalog catalog = Tables.sqlite(home.resolve("catalog.db"), properties)) {
      PartitionSpec spec = PartitionSpec.builderFor(Tables.SCHEMA).identity("part").build();
      Table table = catalog.createTable(Tables.NAME, Tables.SCHEMA, spec);
      for (int i = 0; i < commits; i++) {
        Tables.fill(table, FILES / commits, 10, partitions);
      }
      long start = table.currentSnapshot().snapshotId();
      // The first run warms the server up.
      for (int delay : new int[] {0, DELAY_MILLIS, 0}) {
        s3.relay().reset(delay);
        JsonNode result =
            Run.ofJar(
                    home,
                    Map.of(),
                    List.of("-XX:TieredStopAtLevel=4"),
                    List.of("compact", "--table", "db.t", "--json", Run.flags(settings)))
                .succeeds()
                .json();
        assertThat(result.get("rewritten_data_files_count").intValue()).isEqualTo(FILES);
        System.out.printf(
            "%d files, %d partitions, %d commits, %d ms a request: %.1f s, %d requests%n",
            FILES,
            partitions,
            commits,
            delay,
            result.get("seconds").doubleValue(),
            s3.relay().requests().size());
        s3.relay().reset(0);
        table.refresh();
        table.manageSnapshots().rollbackTo(start).commit();
      }
    }
  }
}
