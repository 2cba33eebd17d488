package dev.dovetail.iceberg;

import static dev.dovetail.iceberg.Fixtures.*;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.expressions.Expressions;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.io.LocalInputFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each property is set after the inputs are written, so copying them as they are would fail. */
class WritePropertiesTest {
  private static final String BLOOM = "write.parquet.bloom-filter-";

  @TempDir Path folder;

  @Test
  void aBloomFilterFollowsThePropertiesEvenInACopiedRowGroup() throws Exception {
    Table table = oneFile(Map.of(BLOOM + "enabled.column.id", "true"));
    String bytes =
        "SELECT bloom_filter_length // 1024 FROM parquet_metadata(?) WHERE path_in_schema = 'id'";
    assertThat(query(table, bytes)).containsExactly("1024");

    rewrite(table, Map.of(BLOOM + "max-bytes", "65536"));
    assertThat(query(table, bytes)).containsExactly("2");

    rewrite(table, Map.of(BLOOM + "ndv.column.id", "20000"));
    assertThat(query(table, bytes)).containsExactly("32");
    assertThat(rows(table, Expressions.equal("id", 777L))).hasSize(1);

    rewrite(table, Map.of(BLOOM + "enabled.column.id", "false"));
    assertThat(query(table, bytes)).containsOnlyNulls();
  }

  @Test
  void aColumnWithoutStatisticsHasNoneInTheFooterIndexOrManifest() throws Exception {
    Table table = oneFile(Map.of());

    rewrite(table, Map.of("write.parquet.stats-enabled.column.name", "false"));

    assertThat(
            query(
                table,
                "SELECT path_in_schema FROM parquet_metadata(?) WHERE stats_min_value IS NOT NULL"))
        .containsExactly("id");
    try (ParquetFileReader reader = open(table)) {
      assertThat(reader.readColumnIndex(chunk(reader, 1))).isNull();
    }
    assertThat(files(table).get(0).lowerBounds()).containsOnlyKeys(1);
    assertThat(rows(table, Expressions.isNull("name"))).hasSize(143);
  }

  @Test
  void propertiesOfAColumnGoByItsNameInTheTable() throws Exception {
    Table table = oneFile(Map.of());
    table.updateSchema().renameColumn("id", "my id").commit();

    rewrite(table, Map.of(BLOOM + "enabled.column.my id", "true"));

    assertThat(
            query(
                table,
                "SELECT path_in_schema FROM parquet_metadata(?) WHERE bloom_filter_length > 0"))
        .containsExactly("my_x20id");
  }

  @Test
  void newPagesAndRowGroupsKeepToTheirLimits() throws Exception {
    Table table = table(folder, SIMPLE).create();
    appendFiles(table, 0, 40, 50);

    rewrite(
        table,
        Map.of(
            TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, "12000",
            TableProperties.PARQUET_PAGE_ROW_LIMIT, "200"));

    try (ParquetFileReader reader = open(table)) {
      assertThat(reader.getRowGroups()).hasSizeBetween(2, 4);
      long rows = reader.getRowGroups().get(0).getRowCount();
      int pages = reader.readOffsetIndex(chunk(reader, 0)).getPageCount();
      assertThat(rows / pages).isBetween(50L, 200L);
    }
  }

  @Test
  void newFilesGoWhereTheLocationProviderSays(@TempDir Path elsewhere) throws Exception {
    Table table =
        smallFiles(
            table(folder, SIMPLE)
                .withPartitionSpec(PartitionSpec.builderFor(SIMPLE).truncate("id", 100).build()));

    rewrite(
        table,
        Map.of(
            TableProperties.WRITE_DATA_LOCATION, elsewhere.toString(),
            TableProperties.OBJECT_STORE_ENABLED, "true",
            TableProperties.WRITE_OBJECT_STORE_PARTITIONED_PATHS, "false"));

    assertThat(files(table).get(0).location())
        .startsWith(elsewhere.toString())
        .containsPattern("/[01]{4}/[01]{4}/")
        .doesNotContain("id_trunc");
    assertThat(rows(table, Expressions.lessThan("id", 100L))).hasSize(50);
  }

  private Table oneFile(Map<String, String> properties) throws IOException {
    Table table = table(folder, SIMPLE).withProperties(properties).create();
    appendFiles(table, 0, 1, 1000);
    return table;
  }

  private static void rewrite(Table table, Map<String, String> properties) throws IOException {
    UpdateProperties update = table.updateProperties();
    properties.forEach(update::set);
    update.commit();
    rewriteAll(table);
    assertThat(files(table)).hasSize(1);
  }

  private static List<String> query(Table table, String sql) throws Exception {
    return duckDb(sql, files(table).get(0).location());
  }

  private static ParquetFileReader open(Table table) throws IOException {
    return ParquetFileReader.open(new LocalInputFile(Path.of(files(table).get(0).location())));
  }

  private static ColumnChunkMetaData chunk(ParquetFileReader reader, int column) {
    return reader.getRowGroups().get(0).getColumns().get(column);
  }
}
