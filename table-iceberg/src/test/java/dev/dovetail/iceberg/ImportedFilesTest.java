package dev.dovetail.iceberg;

import static dev.dovetail.iceberg.Fixtures.*;
import static dev.dovetail.iceberg.ImportedFiles.withNameMapping;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.engine.CompactionResult;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;
import org.apache.parquet.example.data.simple.NanoTime;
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

    CompactionResult result = compact(table);

    assertThat(result.snapshotIds()).isEmpty();
    assertThat(result.skipped())
        .hasSize(5)
        .allMatch(skip -> skip.reason().contains("schema.name-mapping.default"));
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
  @CsvSource({"timestamp,1970-01-02T00:00:00.000001", "timestamptz,1970-01-02T00:00:00.000001Z"})
  void int96BecomesMicroseconds(String type, String value) throws IOException {
    Table table = mapped(optional(1, "at", Types.fromPrimitiveString(type)));
    ImportedFiles.append(
        table,
        "message m { optional int96 at; }",
        row -> row.append("at", new NanoTime(2_440_589, 1_999)));

    assertThat(assertBecomes(table, "[" + value + "]").bytesByTier()).containsOnlyKeys("row");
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

    assertBecomes(table, "[" + value + "]");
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
        "message m { optional group items (LIST) { repeated int32 array; } }",
        row -> row.addGroup("items").append("array", 1).append("array", 2));

    assertThat(assertBecomes(table, "[[1, 2]]").bytesByTier())
        .containsOnlyKeys(requiredElements ? "page" : "row");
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
