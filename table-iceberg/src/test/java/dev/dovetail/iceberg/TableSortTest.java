package dev.dovetail.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Term;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A sorted table has the rows that it had, in the order of Iceberg's own comparators. */
class TableSortTest {
  @TempDir Path folder;
  private final Points points = new Points();

  private static SortOrder.Builder by(Table table) {
    return SortOrder.builderFor(table.schema());
  }

  private static void assertSorts(Table table, TableCompaction.Builder job, SortOrder order)
      throws IOException {
    List<String> before = Fixtures.rows(table);
    assertThat(Points.run(job).snapshotIds()).hasSize(1);
    assertThat(Fixtures.rows(table)).isEqualTo(before);
    Points.assertSorted(table, Fixtures.files(table), order);
  }

  private Table allTypes() throws IOException {
    Table table = Fixtures.table(folder, AllTypes.SCHEMA).create();
    Random random = new Random(3);
    for (int i = 0; i < 2; i++) {
      Fixtures.append(
          table, List.of(Fixtures.write(table, AllTypes.rows(table.schema(), random, 40))));
    }
    return table;
  }

  /** Each sort is also a change of order, which rewrites the file that the last one wrote. */
  @Test
  void everyTypeSortsAsInIceberg() throws IOException {
    Table table = allTypes();
    List<String> before = Fixtures.rows(table);
    int turn = 0;
    for (String type : AllTypes.PRIMITIVES) {
      String column = type.replaceAll("\\W", "_");
      if (!type.equals("uuid")) {
        SortOrder order =
            (turn++ % 2 == 0
                    ? by(table).asc(column, NullOrder.NULLS_LAST)
                    : by(table).desc(column, NullOrder.NULLS_FIRST))
                .asc("1 odd-név")
                .build();
        Points.run(TableCompaction.builder(table).sortOrder(order));
        Points.assertSorted(table, Fixtures.files(table), order);
      }
    }
    assertThat(Fixtures.rows(table)).isEqualTo(before);
  }

  @Test
  void transformsSortAsInIceberg() throws IOException {
    Table table = allTypes();
    Map<String, Term> terms = new LinkedHashMap<>();
    for (String column :
        List.of("int", "time", "timestamp", "string", "uuid", "decimal_9_2_", "decimal_38_10_")) {
      terms.put("bucket(5, " + column + ")", Expressions.bucket(column, 5));
    }
    terms.put("truncate(1000000000, int)", Expressions.truncate("int", 1_000_000_000));
    terms.put("truncate(string, 1)", Expressions.truncate("string", 1));
    terms.put("truncate(1, binary)", Expressions.truncate("binary", 1));
    terms.put("truncate(99999999, decimal_9_2_)", Expressions.truncate("decimal_9_2_", 99_999_999));
    terms.put("years(date)", Expressions.year("date"));
    terms.put("months(timestamptz)", Expressions.month("timestamptz"));
    terms.put("hours(timestamp)", Expressions.hour("timestamp"));

    for (Map.Entry<String, Term> term : terms.entrySet()) {
      Points.run(Points.sort(table, term.getKey() + ", long desc"));
      Points.assertSorted(
          table, Fixtures.files(table), by(table).asc(term.getValue()).desc("long").build());
    }
  }

  @Test
  void aFieldOfAStructIsAKey() throws IOException {
    Table table = allTypes();

    Points.run(Points.sort(table, "point.x desc").verify(true));

    assertThat(Points.stored(table, table.schema(), Fixtures.files(table)))
        .map(row -> row.getField("point") instanceof Record point ? (Integer) point.get(0) : null)
        .isSortedAccordingTo(Comparator.nullsLast(Comparator.<Integer>reverseOrder()));
  }

  @Test
  void filesClaimASortOrderOnlyIfItIsTheOneTheyAreIn() throws IOException {
    Table table = Points.table(folder).create();
    points.scatter(table, 3, Points.FULL);
    table.replaceSortOrder().desc("x").commit();
    SortOrder declared = table.sortOrder();
    Map<String, String> properties = table.properties();

    assertSorts(table, TableCompaction.builder(table).strategy("sort"), declared);
    assertThat(Fixtures.files(table)).hasSizeGreaterThan(1);
    assertThat(sortOrderIds(table)).containsOnly(declared.orderId());
    for (String other : List.of("x", "x desc nulls first", "zorder(x, y)")) {
      Points.run(Points.sort(table, other));
      assertThat(sortOrderIds(table)).containsOnly(0);
    }
    Points.run(Points.sort(table, "#2 desc"));
    assertThat(sortOrderIds(table)).containsOnly(declared.orderId());
    Points.run(TableCompaction.builder(table).option("rewrite-all", "true"));
    assertThat(sortOrderIds(table)).containsOnly(0);

    assertThat(table.sortOrders()).containsOnlyKeys(0, declared.orderId());
    assertThat(table.sortOrder()).isEqualTo(declared);
    assertThat(table.properties()).isEqualTo(properties);
  }

  private static List<Integer> sortOrderIds(Table table) throws IOException {
    return Fixtures.files(table).stream().map(DataFile::sortOrderId).toList();
  }

  @Test
  void rowsWithEqualKeysStayOldestFirst() throws IOException {
    Table table = Fixtures.table(folder, Fixtures.SIMPLE).create();
    for (String name : List.of("first", "second", "third")) {
      // Each file starts lower than the one before it.
      long start = name.equals("first") ? 2 : name.equals("second") ? 1 : 0;
      List<Record> rows =
          LongStream.of(5, start)
              .mapToObj(id -> DeleteFiles.row(table.schema(), id, name))
              .toList();
      Fixtures.append(table, List.of(Fixtures.write(table, rows)));
    }

    Points.run(Points.sort(table, "id"));

    assertThat(Points.stored(table, table.schema(), Fixtures.files(table)))
        .map(row -> row.get(1))
        .containsExactly("third", "second", "first", "first", "second", "third");
  }

  @Test
  void deletedRowsStayDeleted() throws IOException {
    Table table = Points.table(folder).create();
    List<DataFile> files = points.scatter(table, 3, 500);
    long doomed = (Long) Points.stored(table, table.schema(), files).get(700).get(0);
    DeleteFiles.commit(
        table, List.of(DeleteFiles.positions(table, FileFormat.PARQUET, files, 0, 7, 499)));
    Fixtures.deleteEqual(table, doomed);

    assertSorts(table, Points.sort(table, "y").verify(true), by(table).asc("y").build());

    assertThat(Points.stored(table, table.schema(), Fixtures.files(table))).hasSize(1490);
  }

  @Test
  void keysAreReadThroughRenamesWideningAndAdditions() throws IOException {
    Table table = Points.table(folder).create();
    points.scatter(table, 2, 100);
    table
        .updateSchema()
        .renameColumn("x", "wide")
        .updateColumn("x", Types.LongType.get())
        .addColumn("late", Types.IntegerType.get())
        .commit();
    List<Record> rows =
        LongStream.range(0, 50)
            .mapToObj(
                i ->
                    DeleteFiles.row(table.schema(), i, i * i * 1000, 1, "b", i % 2 == 0 ? null : 1))
            .toList();
    Fixtures.append(table, List.of(Fixtures.write(table, rows)));

    assertSorts(
        table, Points.sort(table, "late desc, wide"), by(table).desc("late").asc("wide").build());
  }

  @Test
  void filesOfAnOlderSpecAreSplitAndSortedAtOnce() throws IOException {
    Table table = Points.table(folder).create();
    points.scatter(table, 3, 300);
    table.updateSpec().addField(Expressions.bucket("id", 3)).commit();
    List<String> before = Fixtures.rows(table);

    Points.run(Points.sort(table, "x").verify(true));

    assertThat(Fixtures.rows(table)).isEqualTo(before);
    assertThat(Fixtures.files(table)).hasSize(3).allMatch(file -> file.specId() == 1);
    for (DataFile file : Fixtures.files(table)) {
      Points.assertSorted(table, List.of(file), by(table).asc("x").build());
    }
    assertThat(Points.run(Points.sort(table, "x")).snapshotIds()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"x", "hilbert(x, y)"})
  void rowsKeepTheirLineage(String order) throws IOException {
    Table table = Points.table(folder).withProperty(TableProperties.FORMAT_VERSION, "3").create();
    List<DataFile> first = points.scatter(table, 2, 200);
    points.scatter(table, 1, 200);
    DeleteFiles.commit(table, DeleteFiles.vectors(table, first, 0, 50));
    Map<Object, List<Object>> before = lineage(table);

    Points.run(Points.sort(table, order));
    assertThat(lineage(table)).hasSize(596).isEqualTo(before);
    Points.run(Points.sort(table, "y desc"));
    assertThat(lineage(table)).isEqualTo(before);
  }

  private static Map<Object, List<Object>> lineage(Table table) throws IOException {
    table.refresh();
    Schema schema = MetadataColumns.schemaWithRowLineage(table.schema());
    Map<Object, List<Object>> byId = new HashMap<>();
    try (CloseableIterable<Record> rows = IcebergGenerics.read(table).project(schema).build()) {
      for (Record row : rows) {
        byId.put(
            row.getField("id"),
            List.of(row.getField("_row_id"), row.getField("_last_updated_sequence_number")));
      }
    }
    return byId;
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void binPackingASortedTableGoesByTheFilesBounds(boolean descending) throws IOException {
    Table table = Fixtures.table(folder, Fixtures.SIMPLE).create();
    (descending ? table.replaceSortOrder().desc("id") : table.replaceSortOrder().asc("id"))
        .commit();
    for (long id : new long[] {30, 10, 50, 20, 40}) {
      Fixtures.appendFiles(table, id, 1, 1);
    }

    assertSorts(table, TableCompaction.builder(table), table.sortOrder());
  }
}
