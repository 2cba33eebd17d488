package dev.dovetail.iceberg;

import static dev.dovetail.iceberg.DeleteFiles.row;
import static dev.dovetail.iceberg.Fixtures.SIMPLE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.iceberg.lifecycle.ColumnExpiry;
import dev.dovetail.iceberg.lifecycle.DroppedColumnPurge;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ColumnExpiryTest {
  private static final Types.StringType TEXT = Types.StringType.get();
  private static final Types.StructType ADDRESS =
      Types.StructType.of(required(10, "city", TEXT), optional(11, "zip", TEXT));
  private static final Types.StructType ITEM =
      Types.StructType.of(
          optional(13, "sku", TEXT), optional(14, "price", Types.IntegerType.get()));
  private static final Schema NESTED =
      new Schema(
          required(1, "id", Types.LongType.get()),
          optional(2, "address", ADDRESS),
          optional(3, "items", Types.ListType.ofOptional(12, ITEM)),
          optional(4, "tags", Types.MapType.ofOptional(15, 16, TEXT, TEXT)));

  @TempDir Path folder;

  private static ColumnExpiry plan(Table table, String column, String where) throws IOException {
    return ColumnExpiry.builder(table).column(column).where(where).plan();
  }

  @Test
  void wholeAndPartlyMatchingFilesAreOverwrittenOnceAndTheRestStays() throws IOException {
    Table table = Fixtures.smallFiles(Fixtures.table(folder, SIMPLE));
    List<Record> expected = new ArrayList<>();
    for (int first = 0; first < 50; first += 10) {
      expected.addAll(Fixtures.simpleRows(table, first, 10));
    }
    expected.subList(0, 25).forEach(row -> row.setField("name", null));

    ColumnExpiry expiry = plan(table, "NAME", "id < 25");
    assertThat(expiry.estimate().before().files()).isEqualTo(3);
    assertThat(Fixtures.parquetOnDisk(folder)).hasSize(5);
    CompactionResult result = expiry.execute();

    assertThat(IcebergGenerics.read(table).build()).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(expiry.matchingRows()).isEqualTo(25);
    assertThat(result.before().files()).isEqualTo(3);
    assertThat(table.currentSnapshot().operation()).isEqualTo(DataOperations.OVERWRITE);
    assertThat(result.bytesByTier().get("rowgroup"))
        .as("the ids are copied")
        .isEqualTo(LongStream.of(0, 10, 20).map(id -> Upkeep.columnSize(table, id, 1)).sum());
    assertThat(Fixtures.rows(table, Expressions.isNull("name"))).hasSize(25 + 4);
    assertThat(plan(table, "name", "id < 25").execute()).isEqualTo(CompactionResult.NOTHING);
  }

  @Test
  void noTraceOfAValueStaysInADictionaryOrStatistic() throws IOException {
    Table table =
        Fixtures.table(folder, SIMPLE)
            .withProperty(TableProperties.PARQUET_COMPRESSION, "uncompressed")
            .withProperty(TableProperties.PARQUET_PAGE_ROW_LIMIT, "200")
            .create();
    List<Record> rows = new ArrayList<>();
    for (long id = 0; id < 1000; id++) {
      rows.add(row(SIMPLE, id, id < 500 ? (id % 2 == 0 ? "a" : "z") + "-secret" : "kept"));
    }
    Fixtures.append(table, List.of(Fixtures.write(table, rows)));

    plan(table, "name", "id < 500").execute();

    DataFile file = Fixtures.files(table).get(0);
    assertThat(Files.readString(Path.of(file.location()), ISO_8859_1))
        .contains("kept")
        .doesNotContain("secret");
    ByteBuffer kept = Conversions.toByteBuffer(TEXT, "kept");
    assertThat(List.of(file.lowerBounds().get(2), file.upperBounds().get(2))).containsOnly(kept);
    assertThat(file.nullValueCounts()).containsEntry(2, 500L);
  }

  private static List<Record> nestedRows(long firstId) {
    Random random = new Random(firstId);
    List<Record> rows = new ArrayList<>();
    for (long id = firstId; id < firstId + 60; id++) {
      List<Record> items = new ArrayList<>();
      Map<String, String> tags = new HashMap<>();
      for (int i = random.nextInt(4); i > 0; i--) {
        Record item = row(ITEM.asSchema(), "s" + id, random.nextBoolean() ? i : null);
        items.add(random.nextInt(4) == 0 ? null : item);
        tags.put("k" + i, random.nextBoolean() ? "v" + id : null);
      }
      Record address = row(ADDRESS.asSchema(), "c" + id, random.nextBoolean() ? "z" + id : null);
      rows.add(
          row(
              NESTED,
              id,
              id % 5 == 0 ? null : address,
              id % 7 == 0 ? null : items,
              id % 9 == 0 ? null : tags));
    }
    return rows;
  }

  @SuppressWarnings("unchecked")
  private static void setNull(Object value, List<String> path) {
    String name = path.get(0);
    List<String> rest = path.subList(1, path.size());
    if (value instanceof Record struct && rest.isEmpty()) {
      struct.setField(name, null);
    } else if (value instanceof Record struct) {
      setNull(struct.getField(name), rest);
    } else if (value instanceof List<?> list && rest.isEmpty()) {
      Collections.fill(list, null);
    } else if (value instanceof List<?> list) {
      list.forEach(element -> setNull(element, rest));
    } else if (value instanceof Map<?, ?> map) {
      ((Map<Object, Object>) map).replaceAll((key, old) -> null);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "address",
    "address.zip",
    "items",
    "items.element",
    "items.element.price",
    "tags",
    "tags.value"
  })
  void aNestedFieldBecomesNullAndItsParentsKeepTheirShape(String column) throws IOException {
    Table table = Fixtures.table(folder, NESTED).create();
    Fixtures.append(
        table,
        List.of(Fixtures.write(table, nestedRows(0)), Fixtures.write(table, nestedRows(60))));
    List<Record> expected = new ArrayList<>(nestedRows(0));
    expected.addAll(nestedRows(60));
    expected.subList(0, 90).forEach(row -> setNull(row, List.of(column.split("\\."))));

    assertThat(plan(table, column, "id < 90").execute().before().files()).isEqualTo(2);

    assertThat(IcebergGenerics.read(table).build()).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(plan(table, column, "id < 90").groups()).isEmpty();
  }

  @Test
  void aFilterMayTestAStructAndTheExpiredColumnItself() throws IOException {
    Table table = Fixtures.table(folder, NESTED).create();
    Fixtures.append(table, List.of(Fixtures.write(table, nestedRows(0))));
    List<Record> expected = nestedRows(0);
    for (Record row : expected) {
      if (row.getField("address") == null || row.getField("id").equals(7L)) {
        row.setField("address", null);
        row.setField("tags", null);
      }
    }

    ColumnExpiry.builder(table)
        .column("tags")
        .column("address")
        .where("address IS NULL OR address.city = 'c7'")
        .plan()
        .execute();

    assertThat(IcebergGenerics.read(table).build()).containsExactlyInAnyOrderElementsOf(expected);
  }

  @Test
  void aRequiredFieldIsNullWhereItsStructIs() throws IOException {
    Table table = Fixtures.table(folder, NESTED).create();
    Fixtures.append(table, List.of(Fixtures.write(table, nestedRows(0))));

    assertThat(plan(table, "tags", "address.city IS NULL").matchingRows()).isEqualTo(12);
    assertThat(plan(table, "tags", "address.city != 'c1'").matchingRows()).isEqualTo(47);
    assertThat(plan(table, "tags", "items IS NULL").matchingRows()).isEqualTo(9);
  }

  @Test
  void columnsThatTheTableDependsOnAreRefused() throws IOException {
    List<Types.NestedField> fields = new ArrayList<>(NESTED.columns());
    int id = 20;
    for (String name : List.of("part", "sorted", "curve", "key")) {
      fields.add(optional(id++, name, TEXT));
    }
    fields.add(required(id, "needed", TEXT));
    Table table = Fixtures.table(folder, new Schema(fields, Set.of(1))).create();
    DeleteFiles.deleteKeys(table, List.of(row(table.schema().select("key"), "k")));
    table.updateSpec().addField(Expressions.bucket("part", 4)).commit();
    table.replaceSortOrder().asc("sorted").asc("address.zip").commit();
    table.updateProperties().set(SortPolicy.KEY, "zorder(id, curve)").commit();

    Map.of(
            "id", "identifies rows",
            "needed", "is required",
            "address.city", "is required",
            "part", "partitions",
            "sorted", "sorts",
            "address", "its field address.zip sorts",
            "curve", SortPolicy.KEY,
            "key", "equality deletes",
            "tags.key", "map's key",
            "nothing", "there is no column")
        .forEach(
            (column, reason) ->
                assertThatThrownBy(() -> plan(table, column, "true"))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining(reason));
    assertThatThrownBy(ColumnExpiry.builder(table).column("tags")::plan)
        .hasMessageContaining("the rows in which");
  }

  @Test
  void theSnapshotsAndTagsThatStillHoldValuesAreNamed() throws IOException {
    Table table = Fixtures.table(folder, SIMPLE).create();
    Fixtures.appendFiles(table, 100, 1, 10);
    Fixtures.appendFiles(table, 0, 5, 10);
    long tagged = table.currentSnapshot().snapshotId();
    table.manageSnapshots().createTag("audit", tagged).createBranch("work", tagged).commit();
    Fixtures.compact(table);
    long compacted = table.currentSnapshot().snapshotId();

    ColumnExpiry expiry = plan(table, "name", "id < 25");
    expiry.execute();

    for (ColumnExpiry asked : List.of(expiry, plan(table, "name", "id < 25"))) {
      assertThat(asked.holders())
          .extracting(ColumnExpiry.Holder::snapshotId, ColumnExpiry.Holder::refs)
          .containsExactly(tuple(tagged, List.of("audit", "work")), tuple(compacted, List.of()));
    }
  }

  @Test
  void anotherBranchChangesAlone() throws IOException {
    Table table = Fixtures.smallFiles(Fixtures.table(folder, SIMPLE));
    table.manageSnapshots().createBranch("work").commit();
    List<String> main = Fixtures.rows(table);

    ColumnExpiry.builder(table).branch("work").column("name").where("true").plan().execute();

    assertThat(Fixtures.rows(table)).isEqualTo(main);
    assertThat(IcebergGenerics.read(table).useSnapshot(table.snapshot("work").snapshotId()).build())
        .hasSize(50)
        .allMatch(row -> row.getField("name") == null);
  }

  @ParameterizedTest
  @EnumSource(names = {"AVRO", "ORC"})
  void filesOfOtherFormatsAreConvertedAndExpired(FileFormat format) throws IOException {
    Table table = Fixtures.table(folder, SIMPLE).create();
    List<Record> rows = Fixtures.simpleRows(table, 0, 10);
    Fixtures.append(table, List.of(Fixtures.write(table, format, rows)));
    rows.subList(0, 4).forEach(row -> row.setField("name", null));

    plan(table, "name", "id < 4").execute();

    assertThat(IcebergGenerics.read(table).build()).containsExactlyElementsOf(rows);
  }

  @Test
  void valuesThatNoFileStoresExpireToo() throws IOException {
    Table table =
        Fixtures.table(folder, SIMPLE)
            .withPartitionSpec(PartitionSpec.builderFor(SIMPLE).identity("name").build())
            .withProperty(TableProperties.FORMAT_VERSION, "3")
            .create();
    Fixtures.append(
        table, List.of(Fixtures.write(table, List.of(row(SIMPLE, 1L, "a"), row(SIMPLE, 2L, "a")))));
    table.updateSpec().removeField("name").commit();
    table.updateSchema().addColumn("tier", TEXT, Expressions.lit("gold")).commit();

    ColumnExpiry.builder(table).column("name").column("tier").where("id = 1").plan().execute();

    assertThat(Fixtures.rows(table)).containsExactly("[1, null, null]", "[2, a, gold]");
  }

  @Test
  void rowsKeepTheirIdsAndOnlyChangedOnesCountAsUpdated() throws IOException {
    Table table =
        Fixtures.table(folder, SIMPLE).withProperty(TableProperties.FORMAT_VERSION, "3").create();
    List<Record> rows =
        List.of(
            row(SIMPLE, 0L, "a"),
            row(SIMPLE, 1L, "b"),
            row(SIMPLE, 2L, null),
            row(SIMPLE, 3L, "d"));
    DataFile file = Fixtures.write(table, rows);
    Fixtures.append(table, List.of(file));
    DeleteFiles.commit(table, DeleteFiles.vectors(table, List.of(file), 0));

    assertThat(plan(table, "name", "id < 3").execute().removedDeleteFiles()).isOne();

    Schema lineage = MetadataColumns.schemaWithRowLineage(SIMPLE);
    assertThat(IcebergGenerics.read(table).project(lineage).build())
        .extracting(row -> Arrays.asList(row.get(0), row.get(1), row.get(2), row.get(3)).toString())
        .containsExactly("[1, null, 1, 3]", "[2, null, 2, 1]", "[3, d, 3, 1]");
    assertThat(table.currentSnapshot().summary()).containsEntry("total-delete-files", "0");
  }

  @Test
  void aSortedFileStaysSorted() throws IOException {
    Table table = Fixtures.table(folder, SIMPLE).create();
    table.replaceSortOrder().asc("id").commit();
    DataFile written = Upkeep.newFile(table, 0);
    Fixtures.append(
        table,
        List.of(
            DataFiles.builder(table.spec())
                .copy(written)
                .withSortOrder(table.sortOrder())
                .build()));

    plan(table, "name", "true").execute();

    assertThat(Fixtures.files(table).get(0).sortOrderId()).isEqualTo(table.sortOrder().orderId());
  }

  @Test
  void purgingRemovesTheBytesOfDroppedColumnsInAReplace() throws Exception {
    Table table = Fixtures.table(folder, NESTED).create();
    Fixtures.append(table, List.of(Fixtures.write(table, nestedRows(0))));
    assertThat(DroppedColumnPurge.builder(table).plan().groups()).isEmpty();
    table.updateSchema().deleteColumn("tags").deleteColumn("address.zip").commit();
    table.updateSchema().addColumn("tags", TEXT).commit();
    Fixtures.append(table, List.of(Fixtures.write(table, List.of(row(table.schema(), 99L)))));
    List<String> rows = Fixtures.rows(table);

    CompactionResult result = DroppedColumnPurge.builder(table).plan().execute();

    assertThat(result.before().files()).isOne();
    assertThat(table.currentSnapshot().operation()).isEqualTo(DataOperations.REPLACE);
    assertThat(Fixtures.rows(table)).isEqualTo(rows);
    for (DataFile file : Fixtures.files(table)) {
      assertThat(Fixtures.duckDb("SELECT name FROM parquet_schema(?)", file.location()))
          .contains("city")
          .doesNotContain("zip", "key");
    }
    assertThat(DroppedColumnPurge.builder(table).plan().groups()).isEmpty();
  }
}
