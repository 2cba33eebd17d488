package dev.dovetail.cli;

import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Wording for people, and for their shells. */
final class Text {
  private static final Pattern PLAIN_WORD = Pattern.compile("[\\w@%+:,./-][\\w@%+:,./=-]*");

  private Text() {}

  /**
   * Spells out the characters that would move the cursor, start an escape sequence or reorder text.
   */
  static String printable(String text) {
    StringBuilder safe = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (isUnprintable(c)) {
        safe.append(String.format("\\u%04x", (int) c));
      } else {
        safe.append(c);
      }
    }
    return safe.toString();
  }

  private static boolean isUnprintable(int c) {
    return Character.isISOControl(c)
        || (c >= 0x2028 && c <= 0x202e)
        || (c >= 0x2066 && c <= 0x2069);
  }

  /** A command line that a shell splits into exactly these words. */
  static String shellCommand(List<String> words) {
    return words.stream().map(Text::shellWord).collect(Collectors.joining(" "));
  }

  private static String shellWord(String word) {
    if (PLAIN_WORD.matcher(word).matches()) {
      return word;
    }
    if (word.chars().noneMatch(Text::isUnprintable)) {
      return "'" + word.replace("'", "'\\''") + "'";
    }
    StringBuilder quoted = new StringBuilder("$'");
    for (byte b : word.getBytes(StandardCharsets.UTF_8)) {
      boolean literal = b >= ' ' && b <= '~' && b != '\'' && b != '\\';
      quoted.append(literal ? Character.toString(b) : String.format("\\%03o", b & 0xff));
    }
    return quoted.append('\'').toString();
  }

  static String label(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  static List<String> labels(Collection<? extends Enum<?>> constants) {
    return constants.stream().map(Text::label).toList();
  }

  static String number(long value) {
    return String.format(Locale.ROOT, "%,d", value);
  }

  /** Such as "1 file" or "2,000 files". */
  static String count(long value, String noun) {
    return number(value) + " " + noun + (value == 1 ? "" : "s");
  }

  static String percent(long part, long whole) {
    return String.format(Locale.ROOT, "%.1f%%", whole == 0 ? 0 : 100.0 * part / whole);
  }
}
