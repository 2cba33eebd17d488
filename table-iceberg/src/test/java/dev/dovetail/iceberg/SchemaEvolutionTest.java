package dev.dovetail.iceberg;

import static dev.dovetail.iceberg.Fixtures.*;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SchemaEvolutionTest {
  @TempDir Path folder;

  @Test
  void swappedNamesAndPlacesKeepTheirValuesAndAreStillCopied() throws IOException {
    Table table =
        randomFiles(
            new Schema(
                optional(1, "a", Types.LongType.get()), optional(2, "b", Types.LongType.get())));
    table.updateSchema().renameColumn("a", "c").commit();
    table.updateSchema().renameColumn("b", "a").commit();
    table.updateSchema().renameColumn("c", "b").commit();
    table.updateSchema().moveFirst("a").commit();

    assertThat(assertMerges(table).bytesByTier()).containsOnlyKeys("page");
  }

  @Test
  void aColumnThatIsDroppedAndAddedAgainDoesNotGetItsOldValues() throws Exception {
    Table table = smallFiles(table(folder, SIMPLE));
    table.updateSchema().deleteColumn("name").addColumn("name", Types.StringType.get()).commit();

    assertMerges(table);

    assertThat(duckDb("SELECT count(name) FROM read_parquet(?)", files(table).get(0).location()))
        .containsExactly("0");
  }

  @Test
  void fieldsAddedAtEveryDepthAreNullOnlyWhereTheirParentIsPresent() throws IOException {
    Table table = randomFiles(AllTypes.SCHEMA);
    table
        .updateSchema()
        .addColumn("top", Types.ListType.ofOptional(1, Types.StringType.get()))
        .addColumn("point", "z", Types.IntegerType.get())
        .addColumn("point", "inner", Types.StructType.of(required(1, "deep", Types.LongType.get())))
        .addColumn("scores", "notes", Types.ListType.ofRequired(1, Types.StringType.get()))
        .deleteColumn("uuid")
        .commit();
    appendRandomFiles(table, 2);

    assertMerges(table);
  }

  @Test
  void aStructWhoseStoredFieldsWereAllDroppedKeepsItsNulls() throws Exception {
    Types.StructType old =
        Types.StructType.of(
            optional(3, "old", Types.ListType.ofOptional(4, Types.IntegerType.get())));
    Table table = randomFiles(new Schema(optional(1, "items", Types.ListType.ofOptional(2, old))));
    String shape =
        "SELECT list_transform(items, lambda item: item IS NULL)::VARCHAR FROM read_parquet(?)";
    List<String> before = new ArrayList<>();
    for (DataFile file : files(table)) {
      before.addAll(duckDb(shape, file.location()));
    }
    table.updateSchema().addColumn("items", "fresh", Types.LongType.get()).commit();
    table.updateSchema().deleteColumn("items.old").commit();

    assertMerges(table);

    assertThat(duckDb(shape, files(table).get(0).location()))
        .containsExactlyInAnyOrderElementsOf(before)
        .contains(null, "[]", "[false]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "int:long",
        "float:double",
        "decimal(7,2):decimal(9,2)",
        "decimal(9,2):decimal(10,2)",
        "decimal(18,2):decimal(30,2)",
        "decimal(20,2):decimal(38,2)"
      })
  void aWidenedColumnIsStillFoundByItsBoundsAndBloomFilter(String change) throws IOException {
    String[] types = change.split(":", -1);
    Table table =
        table(folder, new Schema(required(1, "x", Types.fromPrimitiveString(types[0]))))
            .withProperty("write.parquet.bloom-filter-enabled.column.x", "true")
            .create();
    appendRandomFiles(table, 5);
    table.updateSchema().updateColumn("x", Types.fromPrimitiveString(types[1])).commit();
    List<Object> values = new ArrayList<>();
    try (CloseableIterable<Record> rows = IcebergGenerics.read(table).build()) {
      rows.forEach(row -> values.add(row.get(0)));
    }

    assertMerges(table);

    for (Object value : values.subList(0, 4)) {
      assertThat(rows(table, Expressions.equal("x", value))).contains("[" + value + "]");
    }
  }

  @Test
  void onlyTheChangedColumnIsDecoded() throws IOException {
    Table table =
        randomFiles(
            new Schema(
                required(1, "n", Types.IntegerType.get()),
                required(2, "text", Types.StringType.get())));
    long changed = files(table).stream().mapToLong(file -> file.columnSizes().get(1)).sum();
    long unchanged = files(table).stream().mapToLong(file -> file.columnSizes().get(2)).sum();
    table
        .updateSchema()
        .updateColumn("n", Types.LongType.get())
        .addColumn("extra", Types.DateType.get())
        .commit();

    assertThat(assertMerges(table).bytesByTier())
        .isEqualTo(Map.of("row", changed, "page", unchanged));
  }

  @Test
  void leavesAndAncestorsMayBecomeOptional() throws IOException {
    Table table = randomFiles(AllTypes.SCHEMA);
    table
        .updateSchema()
        .makeColumnOptional("1 odd-név")
        .makeColumnOptional("point.x")
        .makeColumnOptional("scores")
        .commit();
    appendRandomFiles(table, 2);

    assertMerges(table);
  }

  @Test
  void aColumnWithoutNullsMayBecomeRequired() throws IOException {
    Table table = table(folder, SIMPLE).create();
    for (int i = 0; i < 5; i++) {
      appendFiles(table, 1, 1, 3);
    }
    table.updateSchema().allowIncompatibleChanges().requireColumn("name").commit();

    assertMerges(table);
  }

  @Test
  void aNullInARequiredColumnFailsTheRun() throws IOException {
    Table table = smallFiles(table(folder, SIMPLE));
    table.updateSchema().allowIncompatibleChanges().requireColumn("name").commit();

    assertFails(table, "'name' requires one");
  }

  @Test
  void aRequiredColumnThatIsAbsentAndHasNoDefaultFailsTheRun() throws IOException {
    Table table = smallFiles(table(folder, SIMPLE));
    table
        .updateSchema()
        .allowIncompatibleChanges()
        .addRequiredColumn("extra", Types.IntegerType.get())
        .commit();

    assertFails(table, "lacks the required column extra");
  }

  @Test
  void anIdentityColumnGetsItsPartitionsValueEvenWhereTheFileHasAnother() throws Exception {
    Table table =
        table(folder, SIMPLE)
            .withPartitionSpec(PartitionSpec.builderFor(SIMPLE).identity("id").build())
            .create();
    for (int rows : new int[] {1, 1, 1, 1, 2}) {
      append(table, List.of(write(table, simpleRows(table, 1, rows))));
    }

    assertMerges(table);

    assertThat(duckDb("SELECT DISTINCT id FROM read_parquet(?)", files(table).get(0).location()))
        .containsExactly("1");
  }

  @Test
  void oldRowsGetTheInitialDefaultAndNeverTheWriteDefault() throws IOException {
    Table table = table(folder, AllTypes.SCHEMA).withProperty("format-version", "3").create();
    appendRandomFiles(table, 5);
    table
        .updateSchema()
        .addRequiredColumn("state", Types.StringType.get(), Literal.of("initial"))
        .addColumn("price", Types.DecimalType.of(20, 2), Literal.of(new BigDecimal("-1.25")))
        .addColumn("small", Types.DecimalType.of(5, 2), Literal.of(new BigDecimal("-1.25")))
        .addColumn("flag", Types.BooleanType.get(), Literal.of(true))
        .addColumn("day", Types.DateType.get(), Literal.of("2020-02-03").to(Types.DateType.get()))
        .addColumn("point", "z", Types.DoubleType.get(), Literal.of(0.5))
        .addColumn("scores", "m", Types.IntegerType.get(), Literal.of(7))
        .commit();
    table.updateSchema().updateColumnDefault("state", Literal.of("later")).commit();

    assertMerges(table);

    assertThat(rows(table))
        .allMatch(row -> row.endsWith("initial, -1.25, -1.25, true, 2020-02-03]"));
  }

  private Table randomFiles(Schema schema) throws IOException {
    Table table = table(folder, schema).create();
    appendRandomFiles(table, 5);
    return table;
  }

  private void assertFails(Table table, String message) throws IOException {
    List<Path> onDisk = parquetOnDisk(folder);

    assertThatIOException().isThrownBy(() -> compact(table)).withMessageContaining(message);

    assertThat(files(table)).hasSize(5);
    assertThat(parquetOnDisk(folder)).isEqualTo(onDisk);
  }
}
