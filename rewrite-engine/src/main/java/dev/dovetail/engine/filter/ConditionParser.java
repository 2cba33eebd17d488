package dev.dovetail.engine.filter;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads a SQL predicate by recursive descent. */
final class ConditionParser {
  /** Of parentheses. Whatever walks the tree may then recurse. */
  private static final int DEEPEST = 100;

  private static final Map<String, Operator> OPERATORS =
      Map.of(
          "=", Operator.EQUAL,
          "==", Operator.EQUAL,
          "<>", Operator.NOT_EQUAL,
          "!=", Operator.NOT_EQUAL,
          "<", Operator.LESS,
          "<=", Operator.LESS_OR_EQUAL,
          ">", Operator.GREATER,
          ">=", Operator.GREATER_OR_EQUAL);
  private static final Literal TRUE = new Literal(Literal.Kind.BOOLEAN, "true");

  private final Tokens tokens;
  private int depth;

  ConditionParser(String sql) {
    tokens = new Tokens(sql);
  }

  Condition parse() {
    Truth whole = disjunction();
    if (tokens.peek(0).kind() != Tokens.Kind.END) {
      throw tokens.error(
          "expected a comparison, AND or OR; dates and strings go in single quotes, odd names in back quotes");
    }
    return whole.whenTrue();
  }

  private Truth disjunction() {
    List<Truth> parts = new ArrayList<>();
    do {
      parts.add(conjunction());
    } while (tokens.skip("OR"));
    return Truth.any(parts);
  }

  private Truth conjunction() {
    List<Truth> parts = new ArrayList<>();
    do {
      parts.add(negation());
    } while (tokens.skip("AND"));
    return Truth.all(parts);
  }

  private Truth negation() {
    boolean negated = false;
    while (tokens.skip("NOT") || tokens.skip("!")) {
      negated = !negated;
    }
    Truth inner = tokens.isAt(0, "(") ? parenthesized() : predicate();
    return negated ? inner.not() : inner;
  }

  private Truth parenthesized() {
    if (++depth > DEEPEST) {
      throw tokens.error("parentheses may be nested " + DEEPEST + " deep at most");
    }
    tokens.require("(");
    Truth inner = disjunction();
    tokens.require(")");
    depth--;
    return inner;
  }

  private Truth predicate() {
    Operand left = Operand.read(tokens);
    Tokens.Token next = tokens.peek(0);
    Operator operator = next.kind() == Tokens.Kind.SYMBOL ? OPERATORS.get(next.text()) : null;
    if (operator != null) {
      tokens.take();
      return compare(left, operator, Operand.read(tokens));
    }
    if (tokens.skip("<=>")) {
      return same(left, Operand.read(tokens));
    }
    if (tokens.skip("IS")) {
      return tokens.skip("NOT") ? is(left).not() : is(left);
    }
    boolean negated = tokens.skip("NOT");
    Truth test;
    if (tokens.skip("IN")) {
      test = in(column(left));
    } else if (tokens.skip("BETWEEN")) {
      test = between(left);
    } else if (tokens.skip("LIKE")) {
      test = like(column(left));
    } else if (negated) {
      throw tokens.error("expected IN, BETWEEN or LIKE");
    } else {
      test = alone(left);
    }
    return negated ? test.not() : test;
  }

  private Truth alone(Operand operand) {
    if (operand.column() != null) {
      return Truth.compare(operand.column(), Operator.EQUAL, TRUE);
    }
    Literal value = operand.value();
    if (value != null && value.kind() != Literal.Kind.BOOLEAN) {
      throw tokens.error("expected a comparison");
    }
    return value == null ? Truth.UNKNOWN : Truth.of(value.asBoolean());
  }

  private Truth compare(Operand left, Operator operator, Operand right) {
    if (isNumber(left) && isNumber(right)) {
      return Truth.of(operator.holds(number(left).compareTo(number(right))));
    }
    return isColumnFirst(left, right)
        ? Truth.compare(column(left), operator, constant(right))
        : Truth.compare(column(right), operator.mirrored(), constant(left));
  }

  private Truth same(Operand left, Operand right) {
    return isColumnFirst(left, right)
        ? Truth.same(column(left), constant(right))
        : Truth.same(column(right), constant(left));
  }

  private static boolean isColumnFirst(Operand left, Operand right) {
    return left.isSurelyColumn()
        || right.column() == null
        || (left.column() != null && !right.isSurelyColumn());
  }

  private Truth is(Operand left) {
    if (tokens.skip("NULL")) {
      return Truth.isNull(column(left));
    }
    if (tokens.skip("DISTINCT")) {
      tokens.require("FROM");
      return same(left, Operand.read(tokens)).not();
    }
    if (tokens.isAt(0, "TRUE") || tokens.isAt(0, "FALSE")) {
      return same(left, Operand.read(tokens));
    }
    throw tokens.error("expected NULL, TRUE, FALSE or DISTINCT FROM");
  }

  private Truth in(FieldName column) {
    List<Literal> values = new ArrayList<>();
    boolean hasNull = false;
    tokens.require("(");
    do {
      Literal value = constant(Operand.read(tokens));
      if (value == null) {
        hasNull = true;
      } else {
        values.add(value);
      }
    } while (tokens.skip(","));
    tokens.require(")");
    if (values.isEmpty()) {
      return Truth.UNKNOWN;
    }
    List<Literal> all = List.copyOf(values);
    return new Truth(
        new Condition.In(column, all, false),
        hasNull ? new Condition.Constant(false) : new Condition.In(column, all, true));
  }

  private Truth between(Operand value) {
    Truth above = compare(value, Operator.GREATER_OR_EQUAL, Operand.read(tokens));
    tokens.require("AND");
    return Truth.all(List.of(above, compare(value, Operator.LESS_OR_EQUAL, Operand.read(tokens))));
  }

  private Truth like(FieldName column) {
    Operand operand = Operand.read(tokens);
    Literal value = constant(operand);
    if (value == null) {
      return Truth.UNKNOWN;
    }
    String pattern = value.asString();
    StringBuilder prefix = new StringBuilder();
    int at = 0;
    while (at < pattern.length() && pattern.charAt(at) != '%' && pattern.charAt(at) != '_') {
      at += pattern.charAt(at) == '\\' && at + 1 < pattern.length() ? 2 : 1;
      prefix.append(pattern.charAt(at - 1));
    }
    if (at == pattern.length()) {
      return Truth.compare(
          column, Operator.EQUAL, new Literal(Literal.Kind.STRING, prefix.toString()));
    }
    if (pattern.chars().skip(at).anyMatch(c -> c != '%')) {
      throw tokens.error(
          "LIKE takes only a prefix and then %; write \\_ for an underscore", operand.position());
    }
    return new Truth(
        new Condition.StartsWith(column, prefix.toString(), false),
        new Condition.StartsWith(column, prefix.toString(), true));
  }

  private FieldName column(Operand operand) {
    if (operand.column() == null) {
      throw tokens.error("expected a column", operand.position());
    }
    return operand.column();
  }

  private @Nullable Literal constant(Operand operand) {
    if (operand.isSurelyColumn()) {
      throw tokens.error("expected a constant; a string goes in single quotes", operand.position());
    }
    return operand.value();
  }

  private static boolean isNumber(Operand operand) {
    return operand.value() != null && operand.value().kind() == Literal.Kind.NUMBER;
  }

  private static BigDecimal number(Operand operand) {
    return Objects.requireNonNull(operand.value()).asNumber();
  }
}
