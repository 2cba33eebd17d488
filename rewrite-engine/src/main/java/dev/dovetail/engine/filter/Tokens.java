package dev.dovetail.engine.filter;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The words, numbers, quoted texts and symbols of a predicate, read one at a time. */
final class Tokens {
  enum Kind {
    WORD,
    NUMBER,
    SINGLE_QUOTED,
    DOUBLE_QUOTED,
    BACK_QUOTED,
    SYMBOL,
    END
  }

  /** For a quoted token, the text is what stands between the quotes, with its escapes. */
  record Token(Kind kind, String text, int position) {
    /** The text as a quoted name, in which only the quote itself is escaped. */
    String asName() {
      return switch (kind) {
        case BACK_QUOTED -> text.replace("``", "`");
        case DOUBLE_QUOTED -> text.replace("\"\"", "\"");
        default -> text;
      };
    }

    /** The text as a string. A backslash that starts no escape stays, as LIKE needs it to. */
    String asString() {
      StringBuilder value = new StringBuilder();
      char quote = kind == Kind.SINGLE_QUOTED ? '\'' : '"';
      int i = 0;
      while (i < text.length()) {
        char c = text.charAt(i);
        int escape = c == '\\' ? "\\'\"nrt".indexOf(text.charAt(i + 1)) : -1;
        value.append(escape < 0 ? c : "\\'\"\n\r\t".charAt(escape));
        i += escape >= 0 || c == quote ? 2 : 1;
      }
      return value.toString();
    }
  }

  private static final Pattern UNQUOTED =
      Pattern.compile(
          "(?<number>(?:\\d++\\.?+\\d*+|\\.\\d++)(?:e[+-]?\\d++)?+)(?:bd|[lsydf])?(?![\\p{L}\\p{N}_])"
              + "|(?<word>[\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}_]*+)"
              + "|<=>|<=|>=|<>|!=|==|--|.",
          Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
  private static final int SHOWN_CHARACTERS = 30;

  private final String sql;
  private final List<Token> tokens = new ArrayList<>();
  private int next;

  Tokens(String sql) {
    this.sql = sql;
    Matcher unquoted = UNQUOTED.matcher(sql);
    int at = 0;
    while (at < sql.length()) {
      char c = sql.charAt(at);
      if (Character.isWhitespace(c) || Character.isSpaceChar(c)) {
        at++;
      } else if (c == '\'' || c == '"' || c == '`') {
        at = addQuoted(at, c);
      } else if (unquoted.region(at, sql.length()).lookingAt()) {
        String number = unquoted.group("number");
        Kind kind = unquoted.group("word") == null ? Kind.SYMBOL : Kind.WORD;
        tokens.add(
            number == null
                ? new Token(kind, unquoted.group(), at)
                : new Token(Kind.NUMBER, number, at));
        at = unquoted.end();
      }
    }
    tokens.add(new Token(Kind.END, "", at));
  }

  private int addQuoted(int start, char quote) {
    int at = start + 1;
    while (at < sql.length()) {
      char c = sql.charAt(at);
      boolean doubled = c == quote && at + 1 < sql.length() && sql.charAt(at + 1) == quote;
      if (c == quote && !doubled) {
        Kind kind =
            quote == '`'
                ? Kind.BACK_QUOTED
                : quote == '"' ? Kind.DOUBLE_QUOTED : Kind.SINGLE_QUOTED;
        tokens.add(new Token(kind, sql.substring(start + 1, at), start));
        return at + 1;
      }
      at += doubled || (c == '\\' && quote != '`') ? 2 : 1;
    }
    throw error("a quote is not closed", start);
  }

  Token peek(int ahead) {
    return tokens.get(Math.min(next + ahead, tokens.size() - 1));
  }

  Token take() {
    Token token = peek(0);
    next++;
    return token;
  }

  /** Whether a token is this keyword, in any case, or this symbol. */
  boolean isAt(int ahead, String text) {
    Token token = peek(ahead);
    return (token.kind() == Kind.WORD || token.kind() == Kind.SYMBOL)
        && token.text().equalsIgnoreCase(text);
  }

  boolean skip(String text) {
    boolean found = isAt(0, text);
    if (found) {
      next++;
    }
    return found;
  }

  void require(String text) {
    if (!skip(text)) {
      throw error("expected " + text);
    }
  }

  IllegalArgumentException error(String problem) {
    return error(problem, peek(0).position());
  }

  IllegalArgumentException error(String problem, int position) {
    int end = Math.min(sql.length(), position + SHOWN_CHARACTERS);
    String place =
        position == sql.length()
            ? "at its end"
            : "at character " + (position + 1) + " (" + sql.substring(position, end) + ")";
    return new IllegalArgumentException("cannot read the filter " + place + ": " + problem);
  }
}
