package dev.dovetail.engine.inspect;

import java.math.BigDecimal;
import java.util.Arrays;

/** A value that is not null, in a form that compares across the ways of storing it. */
sealed interface Scalar {
  /** An integer or decimal, or a date or time in nanoseconds. */
  record Exact(BigDecimal value) implements Scalar {}

  record Real(double value) implements Scalar {}

  /** Text, binary or a boolean. The array is never changed. */
  @SuppressWarnings("ArrayRecordComponent")
  record Binary(byte[] value) implements Scalar {}

  /** As in SQL, the two zeros are equal and NaN is the greatest. */
  static int compare(Scalar a, Scalar b) {
    if (a instanceof Exact left && b instanceof Exact right) {
      return left.value.compareTo(right.value);
    }
    if (a instanceof Real left && b instanceof Real right) {
      return Double.compare(left.value + 0.0, right.value + 0.0);
    }
    if (a instanceof Binary left && b instanceof Binary right) {
      return Arrays.compareUnsigned(left.value, right.value);
    }
    return a.getClass().getName().compareTo(b.getClass().getName());
  }
}
