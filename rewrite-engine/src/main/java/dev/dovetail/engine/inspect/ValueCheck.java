package dev.dovetail.engine.inspect;

import dev.dovetail.engine.filter.Condition;
import dev.dovetail.engine.filter.Literal;
import dev.dovetail.engine.filter.Operator;
import dev.dovetail.engine.inspect.Overlap.Range;
import dev.dovetail.format.meta.Statistics;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One test of a filter, with its constants read as the values that it will meet. */
final class ValueCheck {
  private final Condition.Test test;
  private final NavigableSet<Scalar> constants = new TreeSet<>(Scalar::compare);

  ValueCheck(Condition.Test test, Function<Literal, Scalar> read) {
    this.test = test;
    try {
      literals(test).forEach(literal -> constants.add(read.apply(literal)));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "the filter's column " + test.column() + ": " + e.getMessage(), e);
    }
  }

  private static List<Literal> literals(Condition.Test test) {
    if (test instanceof Condition.Comparison comparison) {
      return List.of(comparison.value());
    }
    if (test instanceof Condition.StartsWith like) {
      return List.of(new Literal(Literal.Kind.STRING, like.prefix()));
    }
    return test instanceof Condition.In in ? in.values() : List.of();
  }

  /** Tests a partition folder's value, which has no type but that of the constants. */
  static boolean mayHoldFor(Condition.Test test, @Nullable String text) {
    if (text == null || test instanceof Condition.IsNull) {
      return test instanceof Condition.IsNull isNull && isNull.negated() == (text != null);
    }
    Literal.Kind kind = literals(test).get(0).kind();
    Function<Literal, Scalar> read =
        literal ->
            switch (kind) {
              case NUMBER -> new Scalar.Exact(literal.asNumber());
              case BOOLEAN -> new Scalar.Real(literal.asBoolean() ? 1 : 0);
              case TIME -> new Scalar.Exact(BigDecimal.valueOf(literal.asTime().toNanoOfDay()));
              case DATE, TIMESTAMP -> ColumnValues.of(literal.asInstant(true));
              case STRING, BINARY -> new Scalar.Binary(literal.asBytes());
            };
    return new ValueCheck(test, read)
        .mayHoldFor(read.apply(new Literal(Literal.Kind.STRING, text)));
  }

  boolean testsNull() {
    return test instanceof Condition.IsNull;
  }

  /** The only values that pass; empty for a test that is not of that kind. */
  Set<Scalar> soughtValues() {
    boolean seeks =
        (test instanceof Condition.In in && !in.negated())
            || (test instanceof Condition.Comparison one && one.operator() == Operator.EQUAL);
    return seeks ? constants : Set.of();
  }

  boolean mayHoldFor(Scalar value) {
    return mayHoldBetween(value, value);
  }

  /** For a chunk or a page. */
  boolean mayHoldIn(Range<Scalar> range, Statistics statistics, boolean onlyNulls) {
    if (test instanceof Condition.IsNull isNull) {
      return isNull.negated() ? !onlyNulls : statistics.nullCount() != 0;
    }
    // Bounds leave NaN out.
    return !onlyNulls
        && (range.lower() == null
            || range.upper() == null
            || mayHoldBetween(range.lower(), range.upper())
            || (statistics.nanCount() != 0 && ColumnValues.isNan(constants.last()))
            || (statistics.nanCount() > 0 && mayHoldFor(new Scalar.Real(Double.NaN))));
  }

  private boolean mayHoldBetween(Scalar lower, Scalar upper) {
    if (test instanceof Condition.StartsWith like) {
      int low = comparePrefix(lower);
      int high = comparePrefix(upper);
      return like.negated() ? low != 0 || high != 0 : low <= 0 && high >= 0;
    }
    Operator operator =
        test instanceof Condition.Comparison comparison
            ? comparison.operator()
            : ((Condition.In) test).negated() ? Operator.NOT_EQUAL : Operator.EQUAL;
    return switch (operator) {
      case EQUAL -> !constants.subSet(lower, true, upper, true).isEmpty();
      case NOT_EQUAL -> Scalar.compare(lower, upper) != 0 || !constants.contains(lower);
      case LESS, LESS_OR_EQUAL -> operator.holds(Scalar.compare(lower, constants.first()));
      case GREATER, GREATER_OR_EQUAL -> operator.holds(Scalar.compare(upper, constants.first()));
    };
  }

  private int comparePrefix(Scalar value) {
    if (value instanceof Scalar.Binary text && constants.first() instanceof Scalar.Binary prefix) {
      int length = Math.min(text.value().length, prefix.value().length);
      return Arrays.compareUnsigned(
          text.value(), 0, length, prefix.value(), 0, prefix.value().length);
    }
    throw new IllegalArgumentException(
        "the filter's column " + test.column() + ": LIKE needs a string column");
  }
}
