package dev.dovetail.engine.filter;

import java.io.Serializable;
import java.util.List;

/**
 * The rows for which a SQL predicate is true. The parser has resolved {@code NOT}, {@code BETWEEN},
 * {@code <=>} and {@code NULL} literals, so two truth values are enough to evaluate the tree: a
 * null value matches an {@link IsNull} and no other test, whether or not that test is {@code
 * negated}.
 */
public sealed interface Condition extends Serializable {
  /**
   * Parses the text after {@code WHERE}.
   *
   * @throws IllegalArgumentException if it is no predicate that compares columns with constants
   */
  static Condition parse(String sql) {
    return new ConditionParser(sql).parse();
  }

  /** Every row, or none. */
  record Constant(boolean value) implements Condition {}

  record And(List<Condition> parts) implements Condition {}

  record Or(List<Condition> parts) implements Condition {}

  /** A test of one column's value. */
  sealed interface Test extends Condition {
    FieldName column();
  }

  record Comparison(FieldName column, Operator operator, Literal value) implements Test {}

  /** There is at least one value. */
  record In(FieldName column, List<Literal> values, boolean negated) implements Test {}

  record IsNull(FieldName column, boolean negated) implements Test {}

  record StartsWith(FieldName column, String prefix, boolean negated) implements Test {}
}
