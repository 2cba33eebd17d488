package dev.dovetail.engine.folder;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MergeSchemasTest extends Fixture {
  @Test
  void matchesColumnsByNameAndFillsMissingOnesWithNulls() throws IOException {
    write(
        "a.parquet",
        "required int32 id; required binary name (STRING); required int32 n;",
        of(1, "x", 7));
    write(
        "b.parquet", "optional int32 n; required int64 extra; required int32 id;", of(null, 5L, 2));

    mergeSchemas();

    assertThat(fields(onlyOutput()))
        .isEqualTo(
            schema(
                    "required int32 id; optional binary name (STRING); optional int32 n; optional int64 extra;")
                .getFields());
    assertThat(rows(onlyOutput())).containsExactly("1|x|7|null", "2|null|null|5");
  }

  @Test
  void fillsMissingFieldsInsideStructsListsAndMaps() throws IOException {
    query(
        "a.parquet",
        "SELECT * FROM (VALUES ({'a': 1}, [{'a': 2}, NULL, {'a': NULL}], MAP {1: {'a': 3}}), (NULL, [], NULL)) t(s, l, m)");
    query(
        "b.parquet",
        "SELECT {'b': [4], 'a': 5} AS s, [{'b': {'c': 6}}] AS l, MAP {2: {'b': 7}} AS m");

    mergeSchemas();

    assertThat(rows(onlyOutput()))
        .containsExactly(
            "{'a': 1, 'b': NULL}|[{'a': 2, 'b': NULL}, NULL, {'a': NULL, 'b': NULL}]|{1={'a': 3, 'b': NULL}}",
            "null|[]|null",
            "{'a': 5, 'b': [4]}|[{'a': NULL, 'b': {'c': 6}}]|{2={'a': NULL, 'b': 7}}");
  }

  @Test
  void rewritesLevelsWhereEqualMaximumsMeanDifferentThings() throws IOException {
    write("a.parquet", "optional group s { required int32 a; }", of(of(1)), of());
    write("b.parquet", "required group s { optional int32 a; }", of(of(2)), of(of()));

    mergeSchemas();

    assertThat(rows(onlyOutput())).containsExactly("{'a': 1}", "null", "{'a': 2}", "{'a': NULL}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      -2147483648 | INTEGER       | 5000000000 | BIGINT         | BIGINT
      4294967295  | UINTEGER      | -1         | INTEGER        | BIGINT
      4294967295  | UINTEGER      | 18446744073709551615 | UBIGINT | UBIGINT
      255         | UTINYINT      | -128       | TINYINT        | SMALLINT
      -1.5        | FLOAT         | 0.1        | DOUBLE         | DOUBLE
      -1.25       | DECIMAL(4,2)  | 12345678901.25 | DECIMAL(18,2) | DECIMAL(18,2)
      -1234567890123456789012.25 | DECIMAL(38,2) | -0.01 | DECIMAL(9,2) | DECIMAL(38,2)
      """)
  void widensNumbersAndTheirStatistics(
      String first, String firstType, String second, String secondType, String merged)
      throws IOException {
    query("a.parquet", "SELECT '" + first + "'::" + firstType + " AS v FROM range(100)");
    query("b.parquet", "SELECT '" + second + "'::" + secondType + " AS v FROM range(100)");

    mergeSchemas();

    for (String value : List.of(first, second)) {
      assertThat(
              sql(
                  "SELECT v, typeof(v), count(*) FROM "
                      + literal(out.resolve(onlyOutput()))
                      + " WHERE v = '"
                      + value
                      + "' GROUP BY ALL"))
          .containsExactly(value + "|" + merged + "|100");
    }
  }

  @Test
  void givesAColumnOfNullsTheTypeThatOtherFilesHave() throws IOException {
    write(
        "a.parquet",
        "optional int32 v (UNKNOWN); optional group l (LIST) { repeated group list { optional int32 element (UNKNOWN); } }",
        of(null, of(of(of()))));
    query("b.parquet", "SELECT 'x' AS v, ['y'] AS l");

    mergeSchemas();

    assertThat(rows(onlyOutput())).containsExactly("null|[NULL]", "x|[y]");
  }

  @Test
  void mergesWithinAFolderWhatItCanAndDropsFirst() throws IOException {
    query("x/a.parquet", "SELECT 1 AS v, 1 AS gone");
    query("x/b.parquet", "SELECT 'text' AS v");
    query("x/c.parquet", "SELECT 2::BIGINT AS v, 'clash' AS gone, 3 AS w");
    query("y/a.parquet", "SELECT 4 AS v");

    run(job().mergeSchemas(true).dropColumns(List.of("gone")));

    assertThat(rowsByFile())
        .containsExactly(List.of("1|null", "2|3"), List.of("text"), List.of("4"));
  }
}
