package dev.dovetail.engine.filter;

import java.io.Serializable;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A constant that is not null. As in SQL, a string takes the type of the column that it meets, so
 * the column's type chooses the accessor. Each throws an {@link IllegalArgumentException} if the
 * constant is no value of that type.
 */
public record Literal(Kind kind, String text) implements Serializable {
  /** How the constant was written. */
  public enum Kind {
    BOOLEAN,
    NUMBER,
    STRING,
    BINARY,
    DATE,
    TIME,
    TIMESTAMP
  }

  /** Past any double. Rounding a number such as 1e999999999 would take minutes. */
  private static final int MOST_DIGITS = 1000;

  private static final Pattern DATE_TIME =
      Pattern.compile(
          "(?<year>[+-]?\\d{4,6})[-/](?<month>\\d\\d?)[-/](?<day>\\d\\d?)"
              + "(?:(?:[Tt]| +)(?<time>\\d[\\d:.]*) *(?<zone>[A-Za-z+-]\\S*)?)?");
  private static final Pattern TIME_OF_DAY =
      Pattern.compile("(\\d\\d?)(?::(\\d\\d?)(?::(\\d\\d?)(?:\\.(\\d{1,9}))?)?)?");

  public boolean asBoolean() {
    String word = textOf(Kind.BOOLEAN, "true or false").strip();
    if (!word.equalsIgnoreCase("true") && !word.equalsIgnoreCase("false")) {
      throw isNot("true or false");
    }
    return Boolean.parseBoolean(word);
  }

  public BigDecimal asNumber() {
    String digits = textOf(Kind.NUMBER, "a number").strip();
    try {
      if (digits.length() <= MOST_DIGITS) {
        BigDecimal number = new BigDecimal(digits);
        if (Math.abs((long) number.scale()) <= MOST_DIGITS) {
          return number;
        }
      }
    } catch (NumberFormatException e) {
      throw isNot("a number");
    }
    throw isNot("a number of at most " + MOST_DIGITS + " digits");
  }

  /** Also takes the strings {@code 'NaN'}, {@code 'Infinity'} and {@code '-Infinity'}. */
  public double asDouble() {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "nan" -> Double.NaN;
      case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
      case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
      default -> asNumber().doubleValue();
    };
  }

  public String asString() {
    return textOf(Kind.STRING, "a string in quotes");
  }

  public UUID asUuid() {
    String digits = asString().strip();
    if (!digits.matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}")) {
      throw isNot("a UUID");
    }
    return UUID.fromString(digits);
  }

  /** The bytes of {@code X'CAFE'}, or those of a string in UTF-8. */
  public byte[] asBytes() {
    String content = textOf(Kind.BINARY, "binary, such as X'CAFE'");
    if (kind == Kind.STRING) {
      return content.getBytes(StandardCharsets.UTF_8);
    }
    if (content.length() % 2 != 0 || !content.chars().allMatch(HexFormat::isHexDigit)) {
      throw isNot("pairs of hexadecimal digits");
    }
    return HexFormat.of().parseHex(content);
  }

  public LocalTime asTime() {
    String expected = "a time, such as '13:45:00'";
    try {
      return time(textOf(Kind.TIME, expected).strip());
    } catch (DateTimeException e) {
      throw isNot(expected);
    }
  }

  /**
   * A date, as its midnight, or a timestamp. One without a zone is in UTC, which is also how dates
   * and timestamps without a zone are stored.
   *
   * @param zoned whether the column holds instants; if not, an offset from UTC is refused
   */
  public Instant asInstant(boolean zoned) {
    String expected = "a date or timestamp, such as '2024-03-01' or '2024-03-01 13:45:00'";
    Matcher parts =
        DATE_TIME.matcher((kind == Kind.DATE ? text : textOf(Kind.TIMESTAMP, expected)).strip());
    if (!parts.matches() || (kind == Kind.DATE && parts.group("time") != null)) {
      throw isNot(kind == Kind.DATE ? "a date, such as '2024-03-01'" : expected);
    }
    ZonedDateTime moment;
    try {
      moment =
          ZonedDateTime.of(
              LocalDate.of(
                  number(parts.group("year")),
                  number(parts.group("month")),
                  number(parts.group("day"))),
              time(Objects.requireNonNullElse(parts.group("time"), "0")),
              ZoneId.of(Objects.requireNonNullElse(parts.group("zone"), "Z")));
    } catch (DateTimeException e) {
      throw isNot(expected);
    }
    if (!zoned && !moment.getOffset().equals(ZoneOffset.UTC)) {
      throw new IllegalArgumentException(
          this + " has a time zone, but the column has none; leave the zone out");
    }
    return moment.toInstant();
  }

  private static LocalTime time(String text) {
    Matcher parts = TIME_OF_DAY.matcher(text);
    if (!parts.matches()) {
      throw new DateTimeException(text);
    }
    String nanos = (Objects.requireNonNullElse(parts.group(4), "") + "000000000").substring(0, 9);
    return LocalTime.of(
        number(parts.group(1)), number(parts.group(2)), number(parts.group(3)), number(nanos));
  }

  private static int number(@Nullable String digits) {
    return digits == null ? 0 : Integer.parseInt(digits);
  }

  private String textOf(Kind wanted, String description) {
    if (kind != wanted && kind != Kind.STRING) {
      throw isNot(description);
    }
    return text;
  }

  private IllegalArgumentException isNot(String description) {
    return new IllegalArgumentException(this + " is not " + description);
  }

  @Override
  public String toString() {
    String quoted = "'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
    return switch (kind) {
      case BOOLEAN, NUMBER -> text;
      case STRING -> quoted;
      case BINARY -> "X" + quoted;
      case DATE, TIME, TIMESTAMP -> kind + " " + quoted;
    };
  }
}
