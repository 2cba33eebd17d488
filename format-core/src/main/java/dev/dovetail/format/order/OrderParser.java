package dev.dovetail.format.order;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a row order as Spark's {@code rewrite_data_files} spells it. */
final class OrderParser {
  private static final String BARE = "[^\\s,.()`\"]++";
  private static final Pattern NAME =
      Pattern.compile("`((?:[^`]|``)++)`|\"((?:[^\"]|\"\")++)\"|(" + BARE + ")");
  private static final Pattern CALL = Pattern.compile("(" + BARE + ")\\s*+\\(");
  private static final Pattern FIELD_ID = Pattern.compile("#(\\d{1,10})(?!" + BARE + ")");
  private static final Pattern NUMBER = Pattern.compile("\\d{1,10}(?=\\s*+[,)])");
  private static final Pattern DIRECTION = Pattern.compile("(?i)(asc|desc)\\b");
  private static final Pattern NULLS = Pattern.compile("(?i)nulls\\s++(first|last)\\b");
  private static final Pattern CURVE = Pattern.compile("(?i)(zorder|hilbert)\\s*+\\(");

  private static final String QUOTING =
      "; put a name with spaces or brackets in quotes, as in \"order date\"";

  private final String text;
  private int at;

  OrderParser(String text) {
    this.text = text;
  }

  RowOrder order() {
    boolean bracketed = take('(');
    Set<RowOrder.Kind> kinds = EnumSet.noneOf(RowOrder.Kind.class);
    Set<SortKey> keys = new LinkedHashSet<>();
    do {
      MatchResult curve = take(CURVE);
      if (curve == null) {
        kinds.add(RowOrder.Kind.KEYS);
        keys.add(key());
      } else {
        kinds.add(RowOrder.Kind.valueOf(curve.group(1).toUpperCase(Locale.ROOT)));
        do {
          keys.add(key());
        } while (take(','));
        expect(')');
      }
    } while (take(','));
    if (bracketed) {
      expect(')');
    }
    if (!text.substring(at).isBlank()) {
      throw fault(expectation("a comma, asc, desc, nulls first or nulls last") + QUOTING);
    }
    if (kinds.size() > 1) {
      throw fault("plain keys, zorder and hilbert cannot be mixed");
    }
    return new RowOrder(kinds.iterator().next(), List.copyOf(keys));
  }

  private SortKey key() {
    MatchResult call = take(CALL);
    SortKey term = call == null ? SortKey.ascending(name()) : transformed(call.group(1));
    MatchResult direction = take(DIRECTION);
    boolean descending = direction != null && direction.group(1).equalsIgnoreCase("desc");
    MatchResult nulls = take(NULLS);
    boolean nullsFirst = nulls == null ? !descending : nulls.group(1).equalsIgnoreCase("first");
    return new SortKey(term.column(), term.transform(), descending, nullsFirst);
  }

  /** Spark takes a transform's number before the column or after it. */
  private SortKey transformed(String spelling) {
    String transform = transformName(spelling);
    boolean takesNumber = transform.equals("bucket") || transform.equals("truncate");
    MatchResult number = takesNumber ? take(NUMBER) : null;
    if (number != null) {
      expect(',');
    }
    KeyName column = name();
    if (takesNumber && number == null && take(',')) {
      number = take(NUMBER);
    }
    int argument = number == null ? 0 : number(number.group());
    if (takesNumber && argument == 0) {
      throw fault(transform + " needs a number above 0, as in " + transform + "(16, id)");
    }
    expect(')');
    return transform.equals("identity")
        ? SortKey.ascending(column)
        : new SortKey(column, new SortKey.Transform(transform, argument), false, true);
  }

  private String transformName(String spelling) {
    String name = spelling.toLowerCase(Locale.ROOT);
    return switch (name) {
      case "identity", "bucket", "truncate" -> name;
      case "year", "years" -> "year";
      case "month", "months" -> "month";
      case "day", "days", "date" -> "day";
      case "hour", "hours", "date_hour" -> "hour";
      case "zorder", "hilbert" -> throw fault("a curve cannot lie inside another");
      default ->
          throw fault(
              spelling
                  + " is none of zorder, hilbert, bucket, truncate, years, months, days and hours"
                  + QUOTING);
    };
  }

  private KeyName name() {
    MatchResult id = take(FIELD_ID);
    if (id != null) {
      return new KeyName.Id(number(id.group(1)));
    }
    List<String> path = new ArrayList<>();
    do {
      MatchResult name = take(NAME);
      if (name == null) {
        throw expected("a column");
      }
      path.add(
          name.group(1) != null
              ? name.group(1).replace("``", "`")
              : name.group(2) != null ? name.group(2).replace("\"\"", "\"") : name.group(3));
    } while (take('.'));
    return new KeyName.Named(path);
  }

  private int number(String digits) {
    if (Long.parseLong(digits) > Integer.MAX_VALUE) {
      throw fault(digits + " is too large");
    }
    return Integer.parseInt(digits);
  }

  private @Nullable MatchResult take(Pattern token) {
    skipSpaces();
    Matcher matcher = token.matcher(text).region(at, text.length());
    if (!matcher.lookingAt()) {
      return null;
    }
    at = matcher.end();
    return matcher;
  }

  private boolean take(char sign) {
    skipSpaces();
    boolean found = at < text.length() && text.charAt(at) == sign;
    at += found ? 1 : 0;
    return found;
  }

  private void expect(char sign) {
    if (!take(sign)) {
      throw expected("'" + sign + "'");
    }
  }

  private void skipSpaces() {
    while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
      at++;
    }
  }

  private IllegalArgumentException expected(String what) {
    return fault(expectation(what));
  }

  private String expectation(String what) {
    String rest = text.substring(at).strip();
    return "expected " + what + (rest.isEmpty() ? " at the end" : " before '" + rest + "'");
  }

  private IllegalArgumentException fault(String reason) {
    return new IllegalArgumentException("cannot read the sort order '" + text + "': " + reason);
  }
}
