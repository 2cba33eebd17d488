package dev.dovetail.iceberg;

import static dev.dovetail.iceberg.Fixtures.SIMPLE;
import static dev.dovetail.iceberg.Fixtures.appendFiles;
import static dev.dovetail.iceberg.Fixtures.deleteEqual;
import static dev.dovetail.iceberg.Fixtures.deletePosition;
import static dev.dovetail.iceberg.Fixtures.files;
import static dev.dovetail.iceberg.Fixtures.parquetOnDisk;
import static dev.dovetail.iceberg.Fixtures.rows;
import static dev.dovetail.iceberg.Fixtures.table;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.engine.inspect.ColumnSummary;
import dev.dovetail.engine.inspect.Finding;
import dev.dovetail.engine.inspect.Finding.Kind;
import dev.dovetail.engine.inspect.Remedy;
import dev.dovetail.iceberg.inspect.PartitionSummary;
import dev.dovetail.iceberg.inspect.TableInspection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TableInspectionTest {
  @TempDir Path folder;

  private static List<Kind> faults(Table table) throws IOException {
    table.refresh();
    return TableInspection.of(table).layout().findings().stream().map(Finding::kind).toList();
  }

  /** The suggested compaction keeps the rows, and leaves nothing to suggest. */
  private static void assertMends(Table table, Kind... kinds) throws IOException {
    assertThat(faults(table)).containsExactly(kinds);
    List<String> before = rows(table);
    Remedy remedy = TableInspection.of(table).layout().remedy().orElseThrow();

    TableCompaction.builder(table).options(remedy.tableOptions()).build().plan().execute();

    assertThat(faults(table)).isEmpty();
    assertThat(rows(table)).isEqualTo(before);
  }

  private Table oneFile() throws IOException {
    Table table = table(folder, SIMPLE).create();
    appendFiles(table, 0, 1, 50);
    return table;
  }

  @Test
  void columnsAreAddedUpByIdUnderTheirCurrentNames() throws IOException {
    Table table = oneFile();
    table.updateSchema().renameColumn("name", "title").commit();
    appendFiles(table, 50, 1, 50);
    table.updateSchema().deleteColumn("title").commit();
    table.updateSchema().addColumn("title", Types.StringType.get()).commit();
    appendFiles(table, 100, 1, 50);
    Map<Integer, Long> inManifests = new HashMap<>();
    files(table)
        .forEach(
            file -> file.columnSizes().forEach((id, n) -> inManifests.merge(id, n, Long::sum)));

    List<ColumnSummary> columns = TableInspection.of(table).layout().columns();

    assertThat(columns).map(ColumnSummary::name).containsExactly("id", "title (dropped)", "title");
    assertThat(
            columns.stream()
                .collect(Collectors.toMap(ColumnSummary::fieldId, ColumnSummary::bytes)))
        .isEqualTo(inManifests);
  }

  @Test
  void fewSmallFilesAreMended() throws IOException {
    Table table = oneFile();
    appendFiles(table, 50, 1, 50);

    assertMends(table, Kind.SMALL_FILES);
  }

  @Test
  void deletesAreCountedAndMended() throws IOException {
    Table table = oneFile();
    deletePosition(table, files(table).get(0), 3);
    deleteEqual(table, 9);

    assertThat(TableInspection.of(table).deletes())
        .map(kind -> kind.kind() + " " + kind.files() + " " + kind.records())
        .containsExactly("POSITION 1 1", "EQUALITY 1 1");
    assertMends(table, Kind.DELETES);
  }

  @Test
  void aDroppedColumnAndAnotherCodecAreMended() throws IOException {
    Table table = oneFile();
    table.updateSchema().deleteColumn("name").commit();
    table.updateProperties().set("write.parquet.compression-codec", "snappy").commit();

    assertMends(table, Kind.DROPPED_COLUMNS, Kind.OTHER_CODEC);
  }

  @Test
  void anOldSpecIsMendedAndThePartitionsAreListed() throws IOException {
    Table table = oneFile();
    table.updateSpec().addField(Expressions.truncate("id", 30)).commit();

    assertMends(table, Kind.OLD_PARTITION_SPEC);
    assertThat(TableInspection.of(table).partitions())
        .map(partition -> partition.partition() + " " + partition.rows())
        .containsExactly("id_trunc_30=0 30", "id_trunc_30=30 20");
  }

  @Test
  void aMissingFileIsAFindingAndStillCounts() throws IOException {
    Table table = oneFile();
    Files.delete(parquetOnDisk(folder).get(0));

    assertThat(faults(table)).containsExactly(Kind.UNREADABLE_FILE);
    assertThat(TableInspection.of(table).sum(PartitionSummary::rows)).isEqualTo(50);
  }

  @Test
  void anEmptyTableHasNoFault() throws IOException {
    assertThat(faults(table(folder, SIMPLE).create())).isEmpty();
  }
}
