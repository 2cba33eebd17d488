package dev.dovetail.format.order;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RowOrderTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '\'',
      value = {
        "a,b  DESC Nulls   Last | a, b desc",
        "(a ASC NULLS LAST, b desc nulls first) | a nulls last, b desc nulls first",
        "s . t.`x.y`, \"two \"\"words\"\"\", `a``b` | s.t.`x.y`, `two \"words\"`, `a``b`",
        "größe, order-date, 2024, desc desc, description | größe, `order-date`, `2024`, desc desc, description",
        "Bucket(16, id), bucket(id, 8), truncate( s , 4 ) desc | bucket(16, id), bucket(8, id), truncate(4, s) desc",
        "days(ts), DATE_HOUR(ts), years(d), identity(x) | day(ts), hour(ts), year(d), x",
        "ZOrder (a, b), zorder(b, c) | zorder(a, b, c)",
        "hilbert(#3,days(#4), `#5`) | hilbert(#3, day(#4), `#5`)",
        "zorder, hilbert desc | zorder, hilbert desc"
      })
  void readsWhatUsersTypeAndPrintsWhatItReadsBack(String typed, String printed) {
    RowOrder order = RowOrder.parse(typed);

    assertThat(order).hasToString(printed).isEqualTo(RowOrder.parse(printed));
  }

  @Test
  void putsNullsFirstUnlessDescending() {
    assertThat(RowOrder.parse("a.b, bucket(4, #7) desc").keys())
        .containsExactly(
            new SortKey(new KeyName.Named(List.of("a", "b")), null, false, true),
            new SortKey(new KeyName.Id(7), new SortKey.Transform("bucket", 4), true, false));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "~~ | expected a column at the end",
        "a, | expected a column at the end",
        "a down | before 'down'",
        "ship date | in quotes",
        "size (cm) | in quotes",
        "zorder() | expected a column before ')'",
        "zorder(a, b | expected ')' at the end",
        "`a | expected a column",
        "a, zorder(b, c) | cannot be mixed",
        "zorder(a, b), hilbert(c, d) | cannot be mixed",
        "zorder(zorder(a, b), c) | inside another",
        "zorder(a desc, b) | no direction",
        "bucket(id) | needs a number above 0",
        "bucket(0, id) | needs a number above 0",
        "bucket(9999999999, id) | too large",
        "lower(s) | lower is none of"
      })
  void namesWhatIsWrong(String typed, String message) {
    assertThatThrownBy(() -> RowOrder.parse(typed))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(message);
  }
}
