package dev.dovetail.iceberg;

import static dev.dovetail.iceberg.Fixtures.*;
import static dev.dovetail.iceberg.ImportedFiles.withNameMapping;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.engine.CompactionResult;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.hadoop.ParquetReader;
import org.apache.parquet.hadoop.example.GroupReadSupport;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The generic table reader ignores name mappings, so it finds values only where we wrote ids. */
class ImportedFilesTest {
  @TempDir Path folder;

  @Test
  void aNameMappingFindsRenamedAndNestedColumnsWithoutDecoding() throws IOException {
    Table table =
        mapped(
            optional(1, "id", Types.LongType.get()),
            optional(2, "tags", Types.ListType.ofOptional(3, Types.StringType.get())),
            optional(
                4,
                "points",
                Types.MapType.ofOptional(
                    5,
                    6,
                    Types.StringType.get(),
                    Types.StructType.of(optional(7, "x", Types.IntegerType.get())))));
    ImportedFiles.append(
        table,
        """
        message hive_schema {
          optional int32 unmapped;
          optional group points (MAP) {
            repeated group map (MAP_KEY_VALUE) { required binary k; optional group v { optional int32 x; } }
          }
          optional group tags (LIST) { repeated group bag { optional binary array_element; } }
          optional int64 id;
        }
        """,
        row -> {
          row.append("unmapped", 1).append("id", 2L);
          row.addGroup("tags").addGroup("bag").append("array_element", "t");
          row.addGroup("points").addGroup("map").append("k", "p").addGroup("v").append("x", 3);
        });
    table.updateSchema().renameColumn("id", "key").commit();

    assertThat(assertBecomes(table, "[2, [t], {p=Record(3)}]").bytesByTier())
        .containsOnlyKeys("page");
  }

  @Test
  void oneFieldIdTurnsTheMappingOff() throws IOException {
    Table table = withNameMapping(table(folder, SIMPLE).create());
    ImportedFiles.append(
        table,
        "message m { required int64 other = 1; optional binary name (STRING); }",
        row -> row.append("other", 4L).append("name", "unseen"));

    assertBecomes(table, "[4, null]");
  }

  @Test
  void withoutIdsOrMappingColumnsAreTakenWhereNameAndPositionAgree() throws IOException {
    Table table = table(folder, SIMPLE).create();
    ImportedFiles.append(
        table,
        "message m { required int64 ID; optional binary name (STRING); }",
        row -> row.append("ID", 4L).append("name", "x"));
    table.updateSchema().renameColumn("name", "label").commit();

    assertBecomes(table, "[4, x]");
  }

  @Test
  void withoutIdsOrMappingAFileIsSkippedWhereTheyDisagree() throws IOException {
    Types.LongType type = Types.LongType.get();
    Table table =
        table(folder, new Schema(optional(1, "a", type), optional(2, "b", type))).create();
    ImportedFiles.append(
        table, "message m { optional int64 b; optional int64 a; }", row -> row.append("b", 4L));
    DeleteFiles.deleteKeys(table, List.of(DeleteFiles.row(table.schema().select("a"), 9L)));

    assertStays(table, "schema.name-mapping.default");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "string|north|north",
        "date|2020-02-03|2020-02-03",
        "decimal(20,2)|-1.50|-1.50",
        "boolean|true|true",
        "double|-0.0|-0.0",
        "int|__HIVE_DEFAULT_PARTITION__|null"
      })
  void aPartitionColumnThatFilesLackIsWrittenFromTheirTuple(String type, String path, String value)
      throws Exception {
    Schema schema =
        new Schema(
            optional(1, "id", Types.LongType.get()),
            optional(2, "part", Types.fromPrimitiveString(type)));
    Table table =
        table(folder, schema)
            .withPartitionSpec(PartitionSpec.builderFor(schema).identity("part").build())
            .create();
    ImportedFiles.append(
        withNameMapping(table),
        "part=" + path,
        "message m { optional int64 id; }",
        row -> row.append("id", 1L));

    assertBecomes(table, "[1, " + value + "]");

    assertThat(
            duckDb(
                "SELECT coalesce(part::VARCHAR, 'null') FROM read_parquet(?, hive_partitioning = false)",
                files(table).get(0).location()))
        .containsOnly(value);
  }

  @Test
  void aPartitionValueComesFromTheFilesOwnSpecAfterTheTableDroppedIt() throws IOException {
    Types.StructType place =
        Types.StructType.of(
            optional(3, "zone", Types.IntegerType.get()),
            optional(4, "n", Types.IntegerType.get()));
    Schema schema =
        new Schema(optional(1, "id", Types.LongType.get()), optional(2, "place", place));
    Table table =
        table(folder, schema)
            .withPartitionSpec(PartitionSpec.builderFor(schema).identity("place.zone").build())
            .create();
    ImportedFiles.append(
        withNameMapping(table),
        "place.zone=7",
        "message m { optional int64 id; optional group place { optional int32 n; } }",
        row -> row.append("id", 1L).addGroup("place").append("n", 2));
    table.updateSpec().removeField("place.zone").commit();
    table.updateSchema().updateColumn("place.zone", Types.LongType.get()).commit();

    assertBecomes(table, "[1, [7, 2]]");
  }

  @ParameterizedTest
  @CsvSource({
    "timestamp,2440589,1970-01-02T00:00:00.000001",
    "timestamptz,2440587,1969-12-31T00:00:00.000001Z",
    "timestamptz,5373484,9999-12-31T00:00:00.000001Z"
  })
  void int96BecomesMicroseconds(String type, int julianDay, String value) throws IOException {
    Table table = mapped(optional(1, "at", Types.fromPrimitiveString(type)));
    // Enough rows for a dictionary, whose two entries become equal.
    List<Consumer<Group>> rows = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      NanoTime time = new NanoTime(julianDay, i % 2 == 0 ? 1_000 : 1_999);
      rows.add(row -> row.append("at", time));
    }
    ImportedFiles.append(table, "", "message m { optional int96 at; }", rows);
    ImportedFiles.append(table, "", "message m { optional int96 at; }", rows.subList(0, 1));

    assertThat(compact(table).skipped()).isEmpty();

    assertThat(files(table)).hasSize(1);
    assertThat(rows(table)).hasSize(105).containsOnly("[" + value + "]");
    assertThat(files(table).get(0).lowerBounds())
        .containsKey(1)
        .isEqualTo(files(table).get(0).upperBounds());
  }

  @Test
  void int96ValuesAreSortedIntoTheirPartitions() throws IOException {
    Table table = mapped(optional(1, "at", Types.TimestampType.withoutZone()));
    ImportedFiles.append(
        table,
        "",
        "message m { optional int96 at; }",
        List.of(
            row -> row.append("at", new NanoTime(2_440_589, 0)),
            row -> row.append("at", new NanoTime(2_440_587, 5_000))));
    table.updateSpec().addField(Expressions.day("at")).commit();

    TableCompaction.builder(table).sortOrder("at desc").verify(true).build().plan().execute();

    assertThat(files(table))
        .extracting(file -> file.partition().get(0, Integer.class))
        .containsExactlyInAnyOrder(-1, 1);
    assertThat(rows(table))
        .hasSize(10)
        .containsOnly("[1970-01-02T00:00]", "[1969-12-31T00:00:00.000005]");
  }

  @Test
  void bytesThatAreNotUtf8SurviveBesideAnInt96() throws IOException {
    Table table = withLatin1Beside("int96 at");

    compact(table);

    assertThat(files(table)).hasSize(1);
    try (ParquetReader<Group> reader =
        ParquetReader.builder(
                new GroupReadSupport(),
                new org.apache.hadoop.fs.Path(files(table).get(0).location()))
            .build()) {
      assertThat(reader.read().getBinary("name", 0).getBytes()).containsExactly(0xE9);
    }
  }

  @Test
  void aConversionNeverReplacesBytesThatAreNotUtf8() throws IOException {
    assertStays(withLatin1Beside("int64 at (TIMESTAMP_MILLIS)"), "U+FFFD");
  }

  private Table withLatin1Beside(String column) throws IOException {
    Table table =
        mapped(
            optional(1, "at", Types.TimestampType.withZone()),
            optional(2, "name", Types.StringType.get()));
    ImportedFiles.append(
        table,
        "message m { optional " + column + "; optional binary name (STRING); }",
        row -> row.append("name", Binary.fromConstantByteArray(new byte[] {(byte) 0xE9})));
    return table;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "timestamptz|int64 x (TIMESTAMP(MILLIS,false))|1970-01-01T00:00:00.200Z",
        "timestamp|int64 x (TIMESTAMP_MILLIS)|1970-01-01T00:00:00.200",
        "timestamp|int64 x (TIMESTAMP(NANOS,false))|1970-01-01T00:00",
        "timestamptz|int64 x|1970-01-01T00:00:00.000200Z",
        "time|int32 x (TIME_MILLIS)|00:00:00.200",
        "int|int32 x (UINT_8)|200",
        "int|int32 x (UINT_32)|200",
        "long|int64 x (UINT_64)|200",
        "long|int32 x (UINT_32)|200",
        "long|int32 x (INT_16)|200",
        "decimal(12,2)|int32 x (DECIMAL(5,2))|2.00"
      })
  void numbersKeepTheirMeaning(String type, String column, String value) throws IOException {
    Table table = mapped(optional(1, "x", Types.fromPrimitiveString(type)));
    ImportedFiles.append(
        table,
        "message m { optional " + column + "; }",
        column.startsWith("int64") ? row -> row.add("x", 200L) : row -> row.add("x", 200));

    assertBecomesUnverified(table, "[" + value + "]");
  }

  @ParameterizedTest
  @CsvSource({"long,int32 x (UINT_32),31", "int,int32 x (UINT_32),31", "long,int64 x (UINT_64),63"})
  void anUnsignedNumberNeverTurnsNegative(String type, String column, int bit) throws IOException {
    Table table = mapped(optional(1, "x", Types.fromPrimitiveString(type)));
    ImportedFiles.append(
        table,
        "message m { optional " + column + "; }",
        bit == 63 ? row -> row.add("x", Long.MIN_VALUE) : row -> row.add("x", Integer.MIN_VALUE));

    assertStays(table, "may hold 2^" + bit);
  }

  @ParameterizedTest
  @CsvSource({"Place,zone,Place", "place,Zone,Zone"})
  void aColumnThatOnlyTrinoFindsInTheMappingIsNotNulled(String outer, String inner, String named)
      throws IOException {
    Table table =
        mapped(
            optional(
                1, "place", Types.StructType.of(optional(2, "zone", Types.IntegerType.get()))));
    ImportedFiles.append(
        table,
        "message m { optional group " + outer + " { optional int32 " + inner + "; } }",
        row -> row.addGroup(outer).append(inner, 7));

    assertStays(table, "its column " + named + " is in another letter case");

    table
        .updateProperties()
        .set(
            TableProperties.DEFAULT_NAME_MAPPING,
            """
            [{"field-id": 1, "names": ["place", "Place"],
              "fields": [{"field-id": 2, "names": ["zone", "Zone"]}]}]
            """)
        .commit();
    assertBecomes(table, "[[7]]");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void twoLevelListsGetTheirThirdLevel(boolean requiredElements) throws IOException {
    Types.IntegerType type = Types.IntegerType.get();
    Table table =
        mapped(
            optional(
                1,
                "items",
                requiredElements
                    ? Types.ListType.ofRequired(2, type)
                    : Types.ListType.ofOptional(2, type)));
    ImportedFiles.append(
        table,
        "",
        "message m { optional group items (LIST) { repeated int32 array; } }",
        List.of(
            row -> row.addGroup("items").append("array", 1).append("array", 2),
            row -> row.addGroup("items"),
            row -> {},
            row -> row.addGroup("items").append("array", 3)));

    assertBecomesUnverified(table, "[[1, 2]]", "[[]]", "[null]", "[[3]]");
  }

  @Test
  void oldListsOfStructsAndListsAndBareRepeatedFieldsKeepTheirRows() throws IOException {
    Types.IntegerType type = Types.IntegerType.get();
    Table table =
        mapped(
            optional(
                1,
                "points",
                Types.ListType.ofOptional(
                    4, Types.StructType.of(optional(5, "x", type), optional(9, "added", type)))),
            optional(
                2,
                "grid",
                Types.ListType.ofOptional(6, Types.ListType.ofOptional(7, Types.LongType.get()))),
            optional(3, "bare", Types.ListType.ofOptional(8, type)));
    ImportedFiles.append(
        table,
        "",
        """
        message m {
          optional group points (LIST) { repeated group array { optional int32 x; } }
          required group grid (LIST) { repeated group array (LIST) { repeated int32 array; } }
          repeated int32 bare;
        }
        """,
        List.of(
            row -> {
              Group points = row.addGroup("points");
              points.addGroup("array").append("x", 1);
              points.addGroup("array");
              Group grid = row.addGroup("grid");
              grid.addGroup("array");
              grid.addGroup("array").append("array", 2).append("array", 3);
              row.append("bare", 4).append("bare", 5);
            },
            row -> row.addGroup("grid")));

    assertBecomesUnverified(
        table, "[[Record(1, null), Record(null, null)], [[], [2, 3]], [4, 5]]", "[null, [], []]");
  }

  @Test
  void twoLevelListsAreNeverLeftToIcebergsReader() throws IOException {
    Table table =
        mapped(
            optional(1, "at", Types.TimestampType.withZone()),
            optional(2, "items", Types.ListType.ofOptional(3, Types.IntegerType.get())));
    ImportedFiles.append(
        table,
        "message m { optional int64 at (TIMESTAMP_MILLIS); optional group items (LIST) { repeated int32 array; } }",
        row -> row.addGroup("items").append("array", 1));

    assertStays(table, "two-level lists");
  }

  /** For inputs that Iceberg's reader refuses or misreads. */
  private static void assertBecomesUnverified(Table table, String... rowsOfEachFile)
      throws IOException {
    TableCompaction.builder(table).build().plan().execute();

    assertThat(files(table)).hasSize(1);
    assertThat(rows(table))
        .containsExactlyInAnyOrderElementsOf(
            Collections.nCopies(5, List.of(rowsOfEachFile)).stream()
                .flatMap(List::stream)
                .toList());
  }

  private static void assertStays(Table table, String reason) throws IOException {
    CompactionResult result = compact(table);

    assertThat(result.snapshotIds()).isEmpty();
    assertThat(result.skipped())
        .hasSize(5)
        .allSatisfy(skip -> assertThat(skip.reason()).contains(reason));
  }

  private Table mapped(Types.NestedField... fields) {
    return withNameMapping(table(folder, new Schema(fields)).create());
  }

  private static CompactionResult assertBecomes(Table table, String row) throws IOException {
    CompactionResult result = compact(table);

    assertThat(result.skipped()).isEmpty();
    assertThat(files(table)).hasSize(1);
    assertThat(rows(table)).hasSize(5).containsOnly(row);
    return result;
  }
}
