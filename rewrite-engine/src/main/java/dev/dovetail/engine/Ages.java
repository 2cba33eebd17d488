package dev.dovetail.engine;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lengths of time as options and policies spell them: {@code 90d}, {@code 12h}, {@code 15m}. */
public final class Ages {
  private static final Pattern AGE = Pattern.compile("(\\d{1,9})\\s*([a-z]*)");

  private record Unit(Duration length, List<String> names) {
    Unit(ChronoUnit unit, String... names) {
      this(unit.getDuration(), List.of(names));
    }
  }

  private static final List<Unit> UNITS =
      List.of(
          new Unit(ChronoUnit.DAYS, "d", "day", "days"),
          new Unit(ChronoUnit.HOURS, "h", "hour", "hours"),
          new Unit(ChronoUnit.MINUTES, "m", "min", "minute", "minutes"),
          new Unit(ChronoUnit.SECONDS, "s", "sec", "second", "seconds"),
          new Unit(ChronoUnit.MILLIS, "ms"),
          new Unit(ChronoUnit.WEEKS, "w", "week", "weeks"));

  private static final Duration LONGEST = Duration.ofDays(100_000);

  private Ages() {}

  /** A lone {@code M} is refused: someone who means months would lose data after minutes. */
  public static Duration parse(String text) {
    Matcher age = AGE.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (age.matches() && !text.strip().matches("\\d+\\s*M")) {
      long count = Long.parseLong(age.group(1));
      if (count == 0 && age.group(2).isEmpty()) {
        return Duration.ZERO;
      }
      for (Unit unit : UNITS) {
        if (unit.names.contains(age.group(2))) {
          Duration length = unit.length.multipliedBy(count);
          if (length.compareTo(LONGEST) > 0) {
            throw new IllegalArgumentException(
                "'" + text + "' is too long; the most is " + format(LONGEST));
          }
          return length;
        }
      }
    }
    throw new IllegalArgumentException(
        "'"
            + text
            + "' is not an age; write a whole number and s, m (minutes), h, d or w, as in 15m or 90d");
  }

  /** For an age at which values are destroyed, where {@code 6m} is likely to mean months too. */
  public static Duration parseLifetime(String text) {
    if (text.strip().matches("\\d+\\s*[mM]")) {
      throw new IllegalArgumentException(
          "'"
              + text
              + "' is not an age here, since it could mean minutes or months; write min or d, as in 6min or 180d");
    }
    return parse(text);
  }

  /** In the largest unit, up to days, that loses nothing but fractions of a millisecond. */
  public static String format(Duration age) {
    long millis = age.toMillis();
    Unit whole =
        UNITS.stream()
            .filter(unit -> millis % unit.length.toMillis() == 0)
            .findFirst()
            .orElseThrow();
    return millis / whole.length.toMillis() + whole.names.get(0);
  }
}
