package dev.dovetail.iceberg;

import static dev.dovetail.iceberg.Fixtures.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.engine.CompactionResult;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.DataWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RowLineageTest {
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(names = {"PARQUET", "ORC", "AVRO"})
  void rowsKeepTheirIdsAndSequenceNumbersPastDeletedOnes(FileFormat format) throws IOException {
    Table table = table(folder, SIMPLE).withProperty("format-version", "3").create();
    for (int i = 0; i < 5; i++) {
      append(table, List.of(write(table, format, simpleRows(table, i * 10L, 10))));
    }
    DeleteFiles.commit(table, DeleteFiles.vectors(table, files(table), 0, 4));

    assertKeepsLineage(table);

    assertThat(lineage(table)).hasSize(40).contains("[1, 1, 1]", "[45, 45, 5]");
  }

  @Test
  void lineageFollowsRowsThatAreSortedIntoNewPartitions() throws IOException {
    Table table = smallFiles(table(folder, SIMPLE).withProperty("format-version", "3"));
    append(table, List.of(write(table, FileFormat.ORC, simpleRows(table, 50, 10))));
    DeleteFiles.commit(table, DeleteFiles.vectors(table, files(table), 2));
    table.updateSpec().addField(Expressions.bucket("id", 3)).commit();
    List<String> before = lineage(table);

    TableCompaction.builder(table).sortOrder("name desc").verify(true).build().plan().execute();

    assertThat(files(table)).hasSize(3);
    assertThat(lineage(table)).isEqualTo(before);
    assertThat(SnapshotComparison.builder(table).plan().execute().difference()).isNull();
  }

  @Test
  void positionsAreCountedAcrossRowGroups() throws IOException {
    Table table =
        table(folder, SIMPLE)
            .withProperty("format-version", "3")
            .withProperty(TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, "4000")
            .create();
    appendFiles(table, 0, 2, 1000);
    assertThat(files(table)).allMatch(file -> file.splitOffsets().size() > 2);

    assertKeepsLineage(table);

    assertThat(lineage(table)).contains("[1999, 1999, 1]");
  }

  @Test
  void storedLineageIsCopiedAndInheritedLineageJoinsIt() throws IOException {
    Table table = smallFiles(table(folder, SIMPLE).withProperty("format-version", "3"));
    assertKeepsLineage(table);
    assertThat(assertKeepsLineage(table).bytesByTier()).doesNotContainKey("row");
    appendFiles(table, 50, 2, 10);

    assertKeepsLineage(table);
  }

  @Test
  void nullsAmongStoredValuesAreInherited() throws IOException {
    Table table = smallFiles(table(folder, SIMPLE).withProperty("format-version", "3"));
    // As an UPDATE writes them: a carried row, a changed row and an inserted row.
    Schema schema = MetadataColumns.schemaWithRowLineage(table.schema());
    DataWriter<Record> writer =
        new GenericFileWriterFactory.Builder(table)
            .dataSchema(schema)
            .build()
            .newDataWriter(newFile(table, FileFormat.PARQUET), table.spec(), null);
    try (writer) {
      writer.write(DeleteFiles.row(schema, 100L, "", 3L, 1L));
      writer.write(DeleteFiles.row(schema, 101L, "", 4L, null));
      writer.write(DeleteFiles.row(schema, 102L, "", null, null));
    }
    append(table, List.of(writer.toDataFile()));

    assertKeepsLineage(table);

    assertThat(lineage(table)).contains("[100, 3, 1]", "[101, 4, 2]", "[102, 52, 2]");
  }

  @Test
  void justAfterAnUpgradeNoLineageIsMadeUp() throws Exception {
    Table table = smallFiles(table(folder, SIMPLE));
    table.updateProperties().set("format-version", "3").commit();

    assertMerges(table);

    assertThat(
            duckDb(
                "SELECT count(_row_id) + count(_last_updated_sequence_number) FROM read_parquet(?)",
                files(table).get(0).location()))
        .containsExactly("0");
    assertThat(lineage(table)).hasSize(50).allMatch(row -> row.matches("\\[\\d+, \\d+, 1]"));
    assertThat(SnapshotComparison.builder(table).plan().execute().sameRows()).isTrue();
    assertThat(files(table).get(0).nullValueCounts())
        .doesNotContainKey(MetadataColumns.ROW_ID.fieldId());
  }

  /** The fault of apache/iceberg#17039: a rewritten file's own sequence number is a later one. */
  @Test
  void aRewrittenFilesRowsInheritItsDataSequenceNumber() throws Exception {
    Table table = smallFiles(table(folder, SIMPLE));
    compact(table);
    DataFile rewritten = files(table).get(0);
    assertThat(rewritten.dataSequenceNumber()).isEqualTo(1);
    assertThat(rewritten.fileSequenceNumber()).isEqualTo(2);
    table.updateProperties().set("format-version", "3").commit();
    appendFiles(table, 50, 1, 10);

    assertKeepsLineage(table);

    assertThat(
            duckDb(
                "SELECT DISTINCT _last_updated_sequence_number FROM read_parquet(?) WHERE id < 50",
                files(table).get(0).location()))
        .containsExactly("1");
  }

  @Test
  void aVersionOneTableStaysOneAndGetsNoLineage() throws Exception {
    Table table = smallFiles(table(folder, SIMPLE).withProperty("format-version", "1"));

    assertMerges(table);

    assertThat(TableUtil.formatVersion(table)).isEqualTo(1);
    assertThat(duckDb("SELECT name FROM parquet_schema(?)", files(table).get(0).location()))
        .containsExactly("table", "id", "name");
  }

  private static CompactionResult assertKeepsLineage(Table table) throws IOException {
    List<String> before = lineage(table);

    CompactionResult result = rewriteAll(table);

    assertThat(files(table)).hasSize(1);
    assertThat(lineage(table)).isEqualTo(before).noneMatch(row -> row.contains("null"));
    assertThat(SnapshotComparison.builder(table).plan().execute().sameRows()).isTrue();
    return result;
  }

  private static List<String> lineage(Table table) throws IOException {
    table.refresh();
    Schema columns = MetadataColumns.schemaWithRowLineage(table.schema().select("id"));
    return rows(IcebergGenerics.read(table).project(columns), 3);
  }
}
