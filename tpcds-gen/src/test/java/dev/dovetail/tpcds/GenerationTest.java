package dev.dovetail.tpcds;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import java.util.stream.StreamSupport;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.hadoop.HadoopTables;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GenerationTest {
  private static final int ROWS = 40_003;
  private static final List<List<String>> EXPECTED = printedByTheGenerator();
  private static final String COLUMNS =
      StoreSales.SCHEMA.columns().stream()
          .map(field -> field.name())
          .collect(Collectors.joining(", "));

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"1,false", "7,false", "7,true"})
  void rowsAreTheGeneratorsOwnHoweverTheyAreCut(int files, boolean inMemory) throws Exception {
    StoreSales sales = inMemory ? StoreSales.of(ROWS).inMemory() : StoreSales.of(ROWS);
    Generation.Result result = new Generation(sales, Layout.ofFiles(files)).toFolder(folder);

    assertThat(result.rows()).isEqualTo(ROWS);
    assertThat(folder.toFile().list()).hasSize(files);
    assertThat(query("from read_parquet(?)", folder + "/*")).isEqualTo(EXPECTED);
  }

  @Test
  void filesHaveTheCodecAndWriterVersionAskedFor() throws Exception {
    new Generation(StoreSales.of(500), Layout.ofFiles(1).withCodec("snappy").withWriterVersion(2))
        .toFolder(folder);

    assertThat(query("select distinct compression from parquet_metadata(?)", folder + "/*"))
        .containsExactly(List.of("SNAPPY"));
    assertThat(query("select encodings from parquet_metadata(?)", folder + "/*").toString())
        .contains("DELTA_BINARY_PACKED");
  }

  @Test
  void hiveFoldersHoldThePartitionColumnInTheirNames() throws Exception {
    new Generation(StoreSales.of(ROWS), Layout.ofFiles(2).withPartitionColumn("ss_store_sk"))
        .toFolder(folder);

    assertThat(folder.resolve("ss_store_sk=__HIVE_DEFAULT_PARTITION__/part-00001.parquet"))
        .exists();
    assertThat(query("select name from parquet_schema(?)", folder + "/*/*"))
        .doesNotContain(List.of("ss_store_sk"));
    List<List<String>> rows =
        query(
            "select " + COLUMNS + " from read_parquet(?, hive_partitioning = true)",
            folder + "/*/*");
    assertThat(new HashSet<>(rows).equals(new HashSet<>(EXPECTED))).isTrue();
    assertThat(rows).hasSize(ROWS);
  }

  @Test
  void filesOfATableHoldTheRowsOfTheirPartition() throws Exception {
    HadoopTables tables = new HadoopTables();
    new Generation(StoreSales.of(2000), Layout.ofFiles(2).withPartitionColumn("ss_store_sk"))
        .toTable(schema -> tables.buildTable(folder.toString(), schema));

    long rows = 0;
    try (var tasks = tables.load(folder.toString()).newScan().planFiles()) {
      for (FileScanTask task : tasks) {
        String store = Objects.toString(task.partition().get(0, Integer.class), null);
        assertThat(
                query(
                    "select ss_store_sk, count(*) from read_parquet(?, hive_partitioning = false) group by all",
                    task.file().location()))
            .containsExactly(Arrays.asList(store, Long.toString(task.file().recordCount())));
        rows += task.file().recordCount();
      }
    }
    assertThat(rows).isEqualTo(2000);
  }

  @Test
  void anInterruptedGenerationLeavesNoFile() throws Exception {
    Generation generation = new Generation(StoreSales.of(20_000_000), Layout.ofFiles(2000));
    FutureTask<Generation.Result> job = new FutureTask<>(() -> generation.toFolder(folder));
    Thread thread = new Thread(job);
    thread.start();
    while (thread.isAlive() && folder.toFile().list().length < 3) {
      thread.join(5);
    }
    thread.interrupt();

    assertThat(job).failsWithin(Duration.ofMinutes(1));
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void scaleFactorGrowsWithTheRows() {
    assertThat(StoreSales.of(2_800_000).scaleFactor()).isEqualTo(1);
    assertThat(StoreSales.of(10_000_000).scaleFactor()).isEqualTo(4);
  }

  @Test
  void impossibleRequestsAreRefused() throws IOException {
    Files.writeString(folder.resolve("mine"), "kept");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Generation(StoreSales.of(5), Layout.ofFiles(1)).toFolder(folder))
        .withMessageContaining("not empty");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Generation(StoreSales.of(5), Layout.ofFiles(6)))
        .withMessageContaining("6 files");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Layout.ofFiles(1).withPartitionColumn("ss_net_paid"))
        .withMessageContaining("ss_store_sk");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Layout.ofFiles(1).withCodec("brotli"))
        .withMessageContaining("zstd");
  }

  private static List<List<String>> printedByTheGenerator() {
    Session session = Session.getDefaultSession().withTable(Table.STORE_SALES);
    return StreamSupport.stream(
            Results.constructResults(Table.STORE_SALES, session).spliterator(), false)
        .limit(ROWS)
        .map(row -> row.get(0))
        .toList();
  }

  private static List<List<String>> query(String sql, String path) throws SQLException {
    try (Connection db = DriverManager.getConnection("jdbc:duckdb:");
        PreparedStatement statement = db.prepareStatement(sql)) {
      statement.setString(1, path);
      List<List<String>> rows = new ArrayList<>();
      try (ResultSet result = statement.executeQuery()) {
        while (result.next()) {
          List<String> row = new ArrayList<>();
          for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
            row.add(result.getString(i));
          }
          rows.add(row);
        }
      }
      return rows;
    }
  }
}
