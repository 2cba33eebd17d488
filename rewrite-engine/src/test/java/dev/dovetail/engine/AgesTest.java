package dev.dovetail.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AgesTest {
  @ParameterizedTest
  @CsvSource({
    "90d, PT2160H, 90d",
    "2W, PT336H, 14d",
    "36 hours, PT36H, 36h",
    "15m, PT15M, 15m",
    "120s, PT2M, 2m",
    "5ms, PT0.005S, 5ms",
    "0, PT0S, 0d"
  })
  void anAgeIsReadAndPrinted(String text, Duration age, String printed) {
    assertThat(Ages.parse(text)).isEqualTo(age);
    assertThat(Ages.format(age)).isEqualTo(printed);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "7", "-1d", "1.5d", "3M", "3 months", "1y", "999999999w"})
  void whatMightBeMisreadIsRefused(String text) {
    assertThatThrownBy(() -> Ages.parse(text)).isInstanceOf(IllegalArgumentException.class);
  }
}
