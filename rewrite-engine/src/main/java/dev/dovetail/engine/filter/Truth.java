package dev.dovetail.engine.filter;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A predicate in SQL's three-valued logic: where it is true, and where it is false. For the other
 * rows it is unknown, and stays so under {@code NOT}.
 */
record Truth(Condition whenTrue, Condition whenFalse) {
  static final Truth UNKNOWN =
      new Truth(new Condition.Constant(false), new Condition.Constant(false));

  static Truth of(boolean value) {
    return new Truth(new Condition.Constant(value), new Condition.Constant(!value));
  }

  static Truth isNull(FieldName column) {
    return new Truth(new Condition.IsNull(column, false), new Condition.IsNull(column, true));
  }

  static Truth compare(FieldName column, Operator operator, @Nullable Literal value) {
    return value == null
        ? UNKNOWN
        : new Truth(
            new Condition.Comparison(column, operator, value),
            new Condition.Comparison(column, operator.negated(), value));
  }

  /** The operator {@code <=>}, for which null is a value like any other. */
  static Truth same(FieldName column, @Nullable Literal value) {
    return value == null
        ? isNull(column)
        : all(List.of(isNull(column).not(), compare(column, Operator.EQUAL, value)));
  }

  static Truth all(List<Truth> parts) {
    return parts.size() == 1
        ? parts.get(0)
        : new Truth(
            new Condition.And(parts.stream().map(Truth::whenTrue).toList()),
            new Condition.Or(parts.stream().map(Truth::whenFalse).toList()));
  }

  static Truth any(List<Truth> parts) {
    return all(parts.stream().map(Truth::not).toList()).not();
  }

  Truth not() {
    return new Truth(/* whenTrue= */ whenFalse, /* whenFalse= */ whenTrue);
  }
}
