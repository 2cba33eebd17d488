package dev.dovetail.iceberg;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.dovetail.engine.filter.Condition;
import dev.dovetail.iceberg.internal.filter.Filters;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Evaluator;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DateTimeUtil;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A bound filter must match the rows that DuckDB selects with the same text. */
class FiltersTest {
  private static final Schema SCHEMA =
      new Schema(
          required(1, "n", Types.IntegerType.get()),
          optional(2, "i", Types.IntegerType.get()),
          optional(3, "price", Types.DecimalType.of(4, 2)),
          optional(4, "x", Types.DoubleType.get()),
          optional(5, "Full Name", Types.StringType.get()),
          optional(6, "d", Types.DateType.get()),
          optional(7, "ts", Types.TimestampType.withoutZone()),
          optional(8, "ok", Types.BooleanType.get()),
          optional(9, "s", Types.StructType.of(required(10, "v", Types.LongType.get()))));
  private static final String[][] VALUES = {
    {null, "-2147483648", "-3", "0", "2", "3", "2147483647"},
    {null, "-99.99", "-0.50", "2.50", "2.51", "99.99"},
    {null, "-Infinity", "-1.5", "-0.0", "0.0", "2.5", "NaN"},
    {null, "", "a", "a%", "ab", "it's", "é"},
    {null, "1969-12-31", "2024-02-29", "2024-03-01"},
    {null, "1969-12-31T23:59:59.999999", "2024-03-01T00:00:00", "2024-03-01T13:45:00.5"},
    {null, "true", "false"},
    {null, "2", "3"}
  };
  private static final List<String> NUMBERS =
      List.of("NULL", "0", "-3", "2", "2.5", "2.505", "-0.5", "99.99", "100", "-3000000000", "3e9");
  private static final List<String> MOMENTS =
      List.of(
          "NULL",
          "'2024-03-01'",
          "DATE '2024-02-29'",
          "TIMESTAMP '2024-03-01 13:45:00.5'",
          "TIMESTAMP '1969-12-31 12:00:00'");
  private static final List<Map.Entry<String, List<String>>> CONSTANTS =
      List.of(
          Map.entry("I", NUMBERS),
          Map.entry("price", NUMBERS),
          Map.entry("s.v", NUMBERS),
          Map.entry("x", List.of("NULL", "0", "-0.0", "2.5", "'NaN'", "'-Infinity'")),
          Map.entry("\"full name\"", List.of("NULL", "''", "'a'", "'it''s'", "'z'")),
          Map.entry("d", MOMENTS),
          Map.entry("ts", MOMENTS),
          Map.entry("ok", List.of("NULL", "TRUE", "false")));
  private static final List<Record> ROWS = new ArrayList<>();
  private static Connection duckDb;

  @BeforeAll
  static void fillBoth() throws SQLException {
    duckDb = DriverManager.getConnection("jdbc:duckdb:");
    Random random = new Random(1);
    try (Statement sql = duckDb.createStatement()) {
      sql.execute(
          "create table t(n int, i int, price decimal(4,2), x double, \"Full Name\" text, d date, ts timestamp, ok boolean, s struct(v bigint))");
      for (int n = 0; n < 80; n++) {
        Record row = GenericRecord.create(SCHEMA).copy("n", n);
        List<String> cells = new ArrayList<>(List.of("" + n));
        for (int column = 1; column <= VALUES.length; column++) {
          String text = VALUES[column - 1][random.nextInt(VALUES[column - 1].length)];
          Type type = SCHEMA.columns().get(column).type();
          row.set(column, text == null ? null : value(type, text));
          cells.add(
              text == null
                  ? "NULL"
                  : type.isStructType()
                      ? "{v: " + text + "}"
                      : "'" + text.replace("'", "''") + "'");
        }
        ROWS.add(row);
        sql.execute("insert into t values (" + String.join(", ", cells) + ")");
      }
    }
  }

  @AfterAll
  static void close() throws SQLException {
    duckDb.close();
  }

  @Test
  void randomPredicatesMatchTheRowsThatSqlDoes() throws SQLException {
    Random random = new Random(2);
    for (int i = 0; i < 1500; i++) {
      String predicate = predicate(random, i % 3);
      assertThat(matches(predicate)).as(predicate).isEqualTo(selected(predicate));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          timestamptz    | '2024-03-01'                     | 1709251200000000
          timestamptz    | '2024-3-1 1:30'                  | 1709256600000000
          timestamptz    | '2024-03-01T01:00:00+01:00'      | 1709251200000000
          timestamptz    | '2024-03-01 01:00 Europe/Berlin' | 1709251200000000
          timestamp      | '2024/03/01T00:00:00.25Z'        | 1709251200250000
          timestamp_ns   | '2024-03-01 00:00:00.000000007'  | 1709251200000000007
          timestamptz_ns | '2024-03-01 00:00:00 UTC'        | 1709251200000000000
          time           | '00:01:01.5'                     | 61500000
          long           | '42'                             | 42
          """)
  void aStringIsReadAsAValueOfItsColumn(String type, String constant, long stored) {
    Schema schema = new Schema(optional(1, "c", Types.fromPrimitiveString(type)));
    for (String test : List.of("c = " + constant, "c BETWEEN " + constant + " AND " + constant)) {
      Evaluator evaluator = new Evaluator(schema.asStruct(), bind(test, schema));

      assertThat(LongStream.of(stored - 1, stored, stored + 1).boxed())
          .filteredOn(value -> evaluator.eval(GenericRecord.create(schema).copy("c", value)))
          .containsExactly(stored);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          nam = 1                         | no column nam; choose from n, i, price, x, `Full Name`
          i.j = 1                         | only the fields of a struct
          i = 'many'                      | column i is int: 'many' is not a number
          d = '2024-02-30'                | is not a date
          d = 20240301                    | is not a date
          ts > '2024-03-01 10:00+02:00'   | leave the zone out
          `Full Name` = 5                 | is not a string
          i LIKE '1%'                     | LIKE needs a string column
          s = 1                           | only IS NULL
          """)
  void aFilterThatDoesNotFitTheSchemaSaysWhy(String predicate, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> bind(predicate, SCHEMA))
        .withMessageContaining(message);
  }

  @Test
  void caseDecidesOnlyWhereItMust() {
    Schema schema =
        new Schema(
            optional(1, "ab", Types.LongType.get()), optional(2, "AB", Types.LongType.get()));

    assertThat(bind("AB IS NULL", schema)).hasToString(Expressions.isNull("AB").toString());
    assertThatIllegalArgumentException()
        .isThrownBy(() -> bind("Ab IS NULL", schema))
        .withMessageContaining("ambiguous");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Filters.bind(Condition.parse("I = 1"), SCHEMA, true))
        .withMessageContaining("no column I");
  }

  @Test
  void aVeryLongPredicateDoesNotOverflowTheStack() {
    assertThat(matches("n = -1 OR ".repeat(20_000) + "n = 7")).containsExactly(7);
  }

  private static String predicate(Random random, int depth) {
    if (depth > 0) {
      return pick(random, List.of("", "NOT "))
          + ("(" + predicate(random, depth - 1))
          + pick(random, List.of(" AND ", " OR ", " AND NOT "))
          + (predicate(random, depth - 1) + ")");
    }
    Map.Entry<String, List<String>> column = pick(random, CONSTANTS);
    String name = column.getKey();
    String a = pick(random, column.getValue());
    String b = pick(random, column.getValue());
    String not = pick(random, List.of(" ", " NOT "));
    String operator = pick(random, List.of(" = ", " <> ", " != ", " < ", " <= ", " > ", " >= "));
    return switch (random.nextInt(9)) {
      case 0 -> a + operator + name;
      case 1 -> name + not + "IN (" + a + ", " + b + ")";
      case 2 -> name + not + "BETWEEN " + a + " AND " + b;
      case 3 -> name + " IS" + not + "NULL";
      case 4 -> name + " IS" + not + "DISTINCT FROM " + a;
      case 5 -> "\"Full Name\"" + not + "LIKE " + pick(random, List.of("'a%'", "'%'", "'ab'"));
      case 6 -> pick(random, List.of("ok", "ok IS TRUE", "ok IS NOT FALSE", "s IS NULL"));
      default -> name + operator + a;
    };
  }

  private static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static Expression bind(String predicate, Schema schema) {
    return Filters.bind(Condition.parse(predicate), schema, false);
  }

  private static List<Object> matches(String predicate) {
    Evaluator evaluator = new Evaluator(SCHEMA.asStruct(), bind(predicate, SCHEMA));
    return ROWS.stream().filter(evaluator::eval).map(row -> row.get(0)).toList();
  }

  private static List<Object> selected(String predicate) throws SQLException {
    List<Object> rows = new ArrayList<>();
    try (Statement sql = duckDb.createStatement();
        ResultSet result = sql.executeQuery("select n from t where " + predicate + " order by n")) {
      while (result.next()) {
        rows.add(result.getInt(1));
      }
    }
    return rows;
  }

  /** In the form that Iceberg's evaluator takes. */
  private static Object value(Type type, String text) {
    return switch (type.typeId()) {
      case INTEGER -> Integer.valueOf(text);
      case DECIMAL -> new BigDecimal(text);
      case DOUBLE -> Double.valueOf(text);
      case DATE -> DateTimeUtil.isoDateToDays(text);
      case TIMESTAMP -> DateTimeUtil.isoTimestampToMicros(text);
      case BOOLEAN -> Boolean.valueOf(text);
      case STRUCT -> GenericRecord.create(type.asStructType()).copy("v", Long.valueOf(text));
      default -> text;
    };
  }
}
