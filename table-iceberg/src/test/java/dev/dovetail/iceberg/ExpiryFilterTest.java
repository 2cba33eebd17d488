package dev.dovetail.iceberg;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.iceberg.lifecycle.ColumnExpiry;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.UUID;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which rows lose their value, held against DuckDB's answer to the same predicate. */
class ExpiryFilterTest {
  private static final Schema SCHEMA =
      new Schema(
          required(1, "id", Types.LongType.get()),
          optional(2, "payload", Types.StringType.get()),
          optional(3, "n", Types.IntegerType.get()),
          optional(4, "x", Types.DoubleType.get()),
          optional(5, "s", Types.StringType.get()),
          optional(6, "d", Types.DateType.get()),
          optional(7, "price", Types.DecimalType.of(9, 2)),
          optional(8, "u", Types.UUIDType.get()),
          optional(9, "ts", Types.TimestampType.withoutZone()),
          optional(10, "flag", Types.BooleanType.get()));
  private static final List<String> PREDICATES =
      List.of(
          "n < 3",
          "n != 2",
          "NOT (n >= 2 AND flag = true)",
          "n NOT IN (1, 2)",
          "n NOT IN (1, NULL)",
          "n < 3000000000",
          "n <= 1.5 OR n IS NULL",
          "x < 0.0",
          "x = 0.0",
          "x > 1 AND id BETWEEN 90 AND 410",
          "NOT (x <= 1)",
          "s < 'b'",
          "s >= '\uFFFF'",
          "s NOT LIKE 'a%'",
          "d < '2024-01-03'",
          "price < 0.015",
          "u < '90000000-0000-0000-0000-000000000000'",
          "ts <= '2024-01-01 00:00:00.000001'",
          "false");

  @TempDir Path folder;

  private static List<Record> rows() {
    Random random = new Random(8);
    List<List<Object>> choices =
        List.of(
            List.of(0, 1, 2, 3, 4),
            List.of(-1.0, -0.0, 0.0, 1.0, 2.0, Double.NaN),
            List.of("", "a", "ab", "b", "\uFFFF", "\uD83D\uDE00"),
            List.of(LocalDate.of(1969, 1, 1), LocalDate.of(2024, 1, 2), LocalDate.of(2024, 1, 3)),
            List.of(new BigDecimal("-5.00"), new BigDecimal("0.01"), new BigDecimal("0.02")),
            List.of(new UUID(1L << 60, 0), new UUID(8L << 60, 0), new UUID(10L << 60, 0)),
            List.of(
                LocalDateTime.of(2024, 1, 1, 0, 0, 0, 1000),
                LocalDateTime.of(2024, 1, 1, 0, 0, 0, 2000)),
            List.of(true, false));
    List<Record> rows = new ArrayList<>();
    for (long id = 0; id < 500; id++) {
      Record row = DeleteFiles.row(SCHEMA, id, "p" + id);
      for (int i = 0; i < choices.size(); i++) {
        List<Object> values = choices.get(i);
        row.set(2 + i, random.nextInt(5) == 0 ? null : values.get(random.nextInt(values.size())));
      }
      rows.add(row);
    }
    return rows;
  }

  @Test
  void exactlyTheRowsThatSqlMatchesLoseTheirValue() throws IOException, SQLException {
    Table table =
        Fixtures.table(folder, SCHEMA)
            .withProperty(TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, "2000")
            .withProperty(
                TableProperties.PARQUET_DICT_ENCODING_ENABLED_COLUMN_PREFIX + "x", "false")
            .create();
    DataFile file = Fixtures.write(table, rows());
    assertThat(file.splitOffsets()).hasSizeGreaterThan(1);
    Fixtures.append(table, List.of(file));
    long start = table.currentSnapshot().snapshotId();

    for (String where : PREDICATES) {
      // Inside a CASE, DuckDB evaluates the rows instead of skipping them by statistics.
      String matches = "SELECT CASE WHEN " + where + " THEN id END FROM read_parquet(?)";
      List<Record> expected = rows();
      Fixtures.duckDb(matches, file.location()).stream()
          .filter(Objects::nonNull)
          .forEach(id -> expected.get(Integer.parseInt(id)).setField("payload", null));

      ColumnExpiry.builder(table).column("payload").where(where).plan().execute();

      assertThat(IcebergGenerics.read(table).build()).as(where).containsExactlyElementsOf(expected);
      table.manageSnapshots().setCurrentSnapshot(start).commit();
    }
  }

  @Test
  void anExpressionLeavesNullsAloneThoughIcebergOrdersThemFirst() throws IOException {
    Table table = Fixtures.table(folder, SCHEMA).create();
    Fixtures.append(table, List.of(Fixtures.write(table, rows())));
    Expression anyNumber =
        Expressions.or(
            Expressions.lessThan("n", 3_000_000_000L), Expressions.not(Expressions.equal("n", 1)));
    List<Record> expected = rows();
    expected.stream()
        .filter(row -> row.getField("n") != null)
        .forEach(row -> row.setField("payload", null));

    ColumnExpiry.builder(table).column("payload").filter(anyNumber).plan().execute();

    assertThat(IcebergGenerics.read(table).build()).containsExactlyElementsOf(expected);
  }

  @Test
  void deletedRowsDoNotShiftTheOnesThatExpire() throws IOException {
    Table table =
        Fixtures.table(folder, SCHEMA)
            .withProperty(TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, "2000")
            .create();
    DataFile file = Fixtures.write(table, rows());
    Fixtures.append(table, List.of(file));
    long[] deleted = LongStream.range(0, 500).filter(id -> id % 7 == 0 || id / 100 == 2).toArray();
    DeleteFiles.commit(
        table, List.of(DeleteFiles.positions(table, FileFormat.PARQUET, List.of(file), deleted)));
    List<Record> expected = rows();
    expected.removeIf(row -> Arrays.binarySearch(deleted, row.get(0, Long.class)) >= 0);
    expected.stream()
        .filter(row -> Objects.equals(row.getField("n"), 1))
        .forEach(row -> row.setField("payload", null));

    ColumnExpiry.builder(table).column("payload").where("n = 1").plan().execute();

    assertThat(IcebergGenerics.read(table).build()).containsExactlyElementsOf(expected);
  }
}
