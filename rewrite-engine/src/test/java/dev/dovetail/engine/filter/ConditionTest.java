package dev.dovetail.engine.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConditionTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          5 < a                            | a > 5
          a == 5L                          | a = 5
          not not a != 1                   | a <> 1
          NOT (a < 1 OR b IS NULL)         | a >= 1 AND b IS NOT NULL
          a NOT BETWEEN 1 AND 2            | a < 1 OR a > 2
          a = 1 OR b = 2 AND c = 3         | a = 1 OR (b = 2 AND c = 3)
          name = "foo"                     | name = 'foo'
          "foo" = name                     | name = 'foo'
          "a b"."c""d" = 'x'               | `a b`.`c"d` = 'x'
          'x' = "a"                        | a = 'x'
          a = 'it\\'s'                     | a = 'it''s'
          a LIKE 'x\\_y'                   | a = 'x_y'
          a <=> NULL                       | a IS NULL
          date = date('2024-03-01')        | `date` = DATE '2024-03-01'
          d = CAST('2024-03-01' AS date)   | d = DATE '2024-03-01'
          1st = 1                          | `1st` = 1
          1 = 1                            | TRUE
          """)
  void spellingsOfOnePredicateGiveOneTree(String written, String plain) {
    assertThat(Condition.parse(written)).isEqualTo(Condition.parse(plain));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          ~~                  | at its end: expected a column
          a =                 | at its end: expected a column
          a = 'x              | character 5 ('x): a quote is not closed
          a = 'x\\            | a quote is not closed
          a = b               | a string goes in single quotes
          day = 2024-03-01    | dates and strings go in single quotes
          year(ts) = 2024     | functions are not supported
          a LIKE '%x'         | only a prefix
          a LIKE 'x_%'        | only a prefix
          a IN ()             | character 7
          (a = 1              | expected )
          a = 1; DROP TABLE t | character 6
          a = --1             | character 5
          1 = 1e99999999      | at most 1000 digits
          """)
  void anErrorSaysWhereAndWhy(String sql, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Condition.parse(sql))
        .withMessageContaining(message);
  }

  @Test
  void nestingIsLimitedAndLengthIsNot() {
    assertThat(Condition.parse("(".repeat(100) + "a = 1" + ")".repeat(100)))
        .isEqualTo(Condition.parse("NOT ".repeat(100_000) + "a = 1"));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Condition.parse("(".repeat(100_000)))
        .withMessageContaining("100 deep");
  }
}
