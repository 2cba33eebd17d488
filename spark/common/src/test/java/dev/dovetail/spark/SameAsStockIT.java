package dev.dovetail.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Makes the same call on two copies of a table, and reads both with stock Spark. */
class SameAsStockIT {
  private static Spark spark;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    spark = new Spark(folder, new SparkConf().setMaster("local[2]"));
    EvolvedTables.create(spark, "v2", 2);
    EvolvedTables.create(spark, "v3", 3);
  }

  @AfterAll
  static void stop() {
    spark.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          v2 | main  | strategy => 'BinPack'
          v2 | main  | where => "region = 'r1' AND id >= 1500", options => map('min-input-files', '2', 'partial-progress.enabled', 'true')
          v2 | main  | options => map('min-input-files', '99', 'delete-file-threshold', '2', 'rewrite-job-order', 'files-desc')
          v2 | main  | options => map('rewrite-all', 'true', 'output-spec-id', '1', 'remove-dangling-deletes', 'true', 'target-file-size-bytes', '12000')
          v2 | audit | branch => 'audit', options => map('use-starting-sequence-number', 'false')
          v2 | main  | sort_order => 'amount DESC NULLS LAST, truncate(1, region)', where => "ts > TIMESTAMP '2023-11-14 00:00:00'"
          v2 | main  | strategy => 'sort', sort_order => 'zorder(id, amount)', options => map('min-input-files', '6', 'var-length-contribution', '4')
          v3 | main  | options => map('max-concurrent-file-group-rewrites', '1')
          v3 | main  | sort_order => 'place.x', options => map('rewrite-all', 'true', 'target-file-size-bytes', '8000')
          """)
  void rewritesTheSameFilesAndKeepsTheSameRows(String source, String branch, String arguments)
      throws IOException {
    String stock = spark.copyOf(source);
    String ours = spark.copyOf(source);
    Row expected = spark.rewrite("stock", stock, arguments);
    Row actual = spark.rewrite("ours", ours, arguments);

    assertThat(expected.getInt(0)).as("files that stock rewrote").isPositive();
    assertThat(actual.schema()).isEqualTo(expected.schema());
    for (String count : expected.schema().fieldNames()) {
      if (!count.startsWith("added")) {
        assertThat(actual.<Object>getAs(count)).as(count).isEqualTo(expected.getAs(count));
      }
    }
    Set<String> before = locations(source, branch);
    Set<String> after = locations(ours, branch);
    assertThat(without(before, after)).isEqualTo(without(before, locations(stock, branch)));
    assertThat(without(after, before)).hasSize(actual.getInt(1));
    assertThat(without(after, before)).allMatch(Spark::isWrittenByDovetail);
    assertThat(rows(ours, branch, source)).isEqualTo(rows(stock, branch, source));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          v2       | options => map('min-input-fles', '2')               | min-input-fles
          v2       | options => map('min-input-files', '0')              | min-input-files
          v2       | options => map('compression-factor', '2')           | compression-factor
          v2       | options => map('output-spec-id', '9')               | 9
          v2       | strategy => 'zorder'                                | zorder
          v2       | strategy => 'sort'                                  | order
          v2       | strategy => 'binpack', sort_order => 'id'           | binpack
          v2       | sort_order => 'missing'                             | missing
          v2       | sort_order => 'zorder(id, missing)'                 | missing
          v2       | sort_order => 'zorder(id, amount), ts'              | zorder
          v2       | where => 'missing = 1'                              | missing
          v2       | where => 'length(region) = 2'                       | region
          v2       | branch => 'missing'                                 | missing
          v2       | missing => 'x'                                      | missing
          missing  | strategy => 'binpack'                               | missing
          """)
  void refusesWhatStockRefusesAndNamesTheCause(String table, String arguments, String cause)
      throws IOException {
    Set<Path> before = spark.filesOnDisk("v2");
    assertThatThrownBy(() -> spark.rewrite("stock", table, arguments))
        .isInstanceOf(Exception.class);
    assertThatThrownBy(() -> spark.rewrite("ours", table, arguments))
        .isInstanceOf(Exception.class)
        .hasMessageContaining(cause);
    assertThat(spark.filesOnDisk("v2")).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "where => 'id < 0'",
        "where => '1 = 2'",
        "options => map('min-input-files', '99')"
      })
  void aCallWithNothingToDoMakesNoSnapshot(String arguments) throws IOException {
    String ours = spark.copyOf("v2");
    assertThat(spark.rewrite("ours", ours, arguments))
        .isEqualTo(spark.rewrite("stock", spark.copyOf("v2"), arguments));
    assertThat(spark.table(ours).history()).hasSameSizeAs(spark.table("v2").history());
  }

  private static Set<String> locations(String table, String branch) throws IOException {
    return spark.files(table, branch).stream().map(DataFile::location).collect(Collectors.toSet());
  }

  private static Set<String> without(Set<String> all, Set<String> others) {
    return all.stream().filter(file -> !others.contains(file)).collect(Collectors.toSet());
  }

  private static List<String> rows(String table, String branch, String source) {
    String lineage = source.equals("v3") ? ", _row_id, _last_updated_sequence_number" : "";
    String name = branch.equals("main") ? table : table + ".branch_" + branch;
    return spark.sql("SELECT *" + lineage + " FROM stock.db." + name).stream()
        .map(Row::toString)
        .sorted()
        .toList();
  }
}
