package dev.dovetail.iceberg;

import static dev.dovetail.iceberg.Fixtures.append;
import static dev.dovetail.iceberg.Fixtures.compact;
import static dev.dovetail.iceberg.Fixtures.files;
import static dev.dovetail.iceberg.Fixtures.rows;
import static dev.dovetail.iceberg.Fixtures.table;
import static dev.dovetail.iceberg.Fixtures.write;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OtherWritersTest {
  @TempDir Path folder;

  @Test
  void otherSpellingsOfTheSameSchemaAreMerged() throws IOException {
    Table table =
        table(
                folder,
                new Schema(
                    optional(1, "a b", Types.IntegerType.get()),
                    optional(2, "at", Types.TimestampType.withoutZone()),
                    optional(3, "text", Types.StringType.get()),
                    optional(4, "tags", Types.ListType.ofOptional(5, Types.LongType.get()))))
            .create();
    appendOwnFile(table);
    ImportedFiles.append(
        table,
        """
        message schema {
          optional group tags (LIST) = 4 { repeated group bag { optional int64 item (INTEGER(64,true)) = 5; } }
          optional int32 a_b (INTEGER(16,true)) = 1;
          optional int64 at (TIMESTAMP(MICROS,true)) = 2;
          optional binary text (ENUM) = 3;
        }
        """,
        row -> {
          row.append("a_b", -7).append("at", 1_000_000L).append("text", "x");
          row.addGroup("tags").addGroup("bag").append("item", 9L);
        });

    assertThat(TableCompaction.builder(table).build().plan().execute().skipped()).isEmpty();

    assertThat(files(table)).hasSize(1);
    assertThat(rows(table))
        .hasSize(6)
        .filteredOn("[-7, 1970-01-01T00:00:01, x, [9]]"::equals)
        .hasSize(5);
  }

  @Test
  void optionalFieldsOfRequiredColumnsAndBareBytesAreMerged() throws IOException {
    Types.StringType text = Types.StringType.get();
    Table table =
        table(
                folder,
                new Schema(
                    Types.NestedField.required(1, "Name", text),
                    optional(2, "id", Types.UUIDType.get()),
                    optional(3, "raw", Types.BinaryType.get()),
                    optional(4, "m", Types.MapType.ofRequired(5, 6, text, Types.DateType.get()))))
            .create();
    ImportedFiles.append(
        table,
        """
        message schema {
          optional binary name = 1;
          optional fixed_len_byte_array(16) id = 2;
          optional binary raw (UTF8) = 3;
          optional group m (MAP) = 4 {
            repeated group map (MAP_KEY_VALUE) { optional binary key = 5; optional int32 value (DATE) = 6; }
          }
        }
        """,
        row -> {
          row.append("name", "x").append("raw", "A");
          row.append("id", Binary.fromConstantByteArray(new byte[16]));
          row.addGroup("m").addGroup("map").append("key", "k").append("value", 1);
        });

    assertThat(compact(table).skipped()).isEmpty();

    assertThat(rows(table))
        .hasSize(5)
        .containsOnly("[x, " + new UUID(0, 0) + ", [65], {k=1970-01-02}]");
  }

  @Test
  void requiredFieldsOfOptionalColumnsAreMerged() throws IOException {
    Types.StructType point = Types.StructType.of(optional(4, "x", Types.IntegerType.get()));
    Table table =
        table(
                folder,
                new Schema(
                    optional(1, "id", Types.LongType.get()),
                    optional(2, "points", Types.ListType.ofOptional(3, point))))
            .create();
    append(table, List.of(write(table, AllTypes.rows(table.schema(), new Random(2), 50))));
    ImportedFiles.append(
        table,
        """
        message table {
          required int64 id = 1;
          optional group points (LIST) = 2 {
            repeated group list { required group element = 3 { required int32 x = 4; } }
          }
        }
        """,
        row ->
            row.append("id", 8L)
                .addGroup("points")
                .addGroup("list")
                .addGroup("element")
                .append("x", 9));
    List<String> before = rows(table);

    assertThat(compact(table).skipped()).isEmpty();

    assertThat(files(table)).hasSize(1);
    assertThat(rows(table)).isEqualTo(before).contains("[8, [Record(9)]]");
  }

  @ParameterizedTest
  @ValueSource(ints = {7, 12, 20})
  void decimalsInAnotherPhysicalTypeAreMerged(int precision) throws IOException {
    Table table =
        table(folder, new Schema(optional(1, "price", Types.DecimalType.of(precision, 2))))
            .create();
    appendOwnFile(table);
    byte[] value = ByteBuffer.allocate(16).putLong(-1).putLong(-12345).array();
    ImportedFiles.append(
        table,
        "message m { optional fixed_len_byte_array(16) price (DECIMAL(" + precision + ",2)) = 1; }",
        row -> row.append("price", Binary.fromConstantByteArray(value)));
    List<String> before = rows(table);

    assertThat(compact(table).skipped()).isEmpty();

    assertThat(files(table)).hasSize(1);
    assertThat(rows(table)).isEqualTo(before).contains("[-123.45]");
    assertThat(rows(table, Expressions.equal("price", new BigDecimal("-123.45")))).hasSize(5);
  }

  @Test
  void textThatIsNotUtf8GivesNoBoundThatWouldFailScans() throws IOException {
    Table table = table(folder, new Schema(optional(1, "text", Types.StringType.get()))).create();
    appendOwnFile(table);
    ImportedFiles.append(
        table,
        "message m { optional binary text (STRING) = 1; }",
        row -> row.append("text", Binary.fromConstantByteArray(new byte[] {-1})));

    compact(table);

    assertThat(files(table))
        .singleElement()
        .satisfies(file -> assertThat(file.upperBounds()).isNullOrEmpty());
    assertThat(rows(table, Expressions.greaterThan("text", "a"))).hasSize(6);
  }

  private static void appendOwnFile(Table table) throws IOException {
    append(table, List.of(write(table, AllTypes.rows(table.schema(), new Random(2), 1))));
  }
}
