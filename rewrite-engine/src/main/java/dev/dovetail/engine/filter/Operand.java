package dev.dovetail.engine.filter;

import dev.dovetail.engine.filter.Tokens.Kind;
import dev.dovetail.engine.filter.Tokens.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One side of a comparison: a column, a constant, or neither for {@code NULL}. Text in double
 * quotes is both, since it is a name in standard SQL and a string in Spark's; its place decides.
 */
record Operand(@Nullable FieldName column, @Nullable Literal value, int position) {
  private static final Map<String, Literal.Kind> TYPES =
      Map.of(
          "X", Literal.Kind.BINARY,
          "DATE", Literal.Kind.DATE,
          "TIME", Literal.Kind.TIME,
          "TIMESTAMP", Literal.Kind.TIMESTAMP,
          "TIMESTAMPTZ", Literal.Kind.TIMESTAMP,
          "TIMESTAMP_LTZ", Literal.Kind.TIMESTAMP,
          "TIMESTAMP_NTZ", Literal.Kind.TIMESTAMP);
  private static final List<String> RESERVED = List.of("AND", "OR", "NOT", "IN", "IS");

  static Operand read(Tokens tokens) {
    Token first = tokens.peek(0);
    if (tokens.skip("NULL")) {
      return new Operand(null, null, first.position());
    }
    Literal constant = constant(tokens);
    if (constant != null) {
      return new Operand(null, constant, first.position());
    }
    List<String> parts = new ArrayList<>();
    do {
      parts.add(name(tokens));
    } while (tokens.skip("."));
    if (tokens.isAt(0, "(")) {
      throw tokens.error(
          "functions are not supported; compare a column with a constant", first.position());
    }
    boolean couldBeString = first.kind() == Kind.DOUBLE_QUOTED && parts.size() == 1;
    return new Operand(
        new FieldName(parts),
        couldBeString ? new Literal(Literal.Kind.STRING, first.asString()) : null,
        first.position());
  }

  boolean isSurelyColumn() {
    return column != null && value == null;
  }

  private static @Nullable Literal constant(Tokens tokens) {
    Token first = tokens.peek(0);
    if (tokens.skip("TRUE") || tokens.skip("FALSE")) {
      return new Literal(Literal.Kind.BOOLEAN, first.text());
    }
    if (first.kind() == Kind.NUMBER) {
      return new Literal(Literal.Kind.NUMBER, tokens.take().text());
    }
    if (tokens.peek(1).kind() == Kind.NUMBER && (tokens.skip("-") || tokens.skip("+"))) {
      return new Literal(Literal.Kind.NUMBER, first.text() + tokens.take().text());
    }
    if (first.kind() == Kind.SINGLE_QUOTED) {
      return new Literal(Literal.Kind.STRING, tokens.take().asString());
    }
    return first.kind() == Kind.WORD ? typedConstant(tokens) : null;
  }

  /**
   * {@code DATE '…'}, {@code DATE('…')} or {@code CAST('…' AS DATE)}. A column may be called date.
   */
  private static @Nullable Literal typedConstant(Tokens tokens) {
    Literal.Kind type = type(tokens.peek(0));
    if (type != null && isString(tokens.peek(1))) {
      tokens.take();
      return new Literal(type, tokens.take().asString());
    }
    if ((type == null && !tokens.isAt(0, "CAST"))
        || !tokens.isAt(1, "(")
        || !isString(tokens.peek(2))) {
      return null;
    }
    tokens.take();
    tokens.require("(");
    String text = tokens.take().asString();
    if (type == null) {
      tokens.require("AS");
      type = type(tokens.peek(0));
      if (type == null) {
        throw tokens.error("expected DATE, TIME or TIMESTAMP");
      }
      tokens.take();
    }
    tokens.require(")");
    return new Literal(type, text);
  }

  private static Literal.@Nullable Kind type(Token token) {
    return TYPES.get(token.text().toUpperCase(Locale.ROOT));
  }

  private static boolean isString(Token token) {
    return token.kind() == Kind.SINGLE_QUOTED || token.kind() == Kind.DOUBLE_QUOTED;
  }

  private static String name(Tokens tokens) {
    Kind kind = tokens.peek(0).kind();
    boolean bare = kind == Kind.WORD && RESERVED.stream().noneMatch(word -> tokens.isAt(0, word));
    if (!bare && kind != Kind.BACK_QUOTED && kind != Kind.DOUBLE_QUOTED) {
      throw tokens.error("expected a column or a constant");
    }
    return tokens.take().asName();
  }
}
