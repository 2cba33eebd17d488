package dev.dovetail.sort;

import java.util.Arrays;

/** A {@link Scale} of numbers. A table by their leading bits leaves little to search. */
final class NumberScale {
  private static final int SLOTS_PER_VALUE = 8;

  private final long[] values;
  private final int[] coordinates;
  private final long least;
  private final long most;
  private final int shift;

  /** For each slot, the first value that lies in it or after it. */
  private final int[] firstValues;

  NumberScale(long[] values, int[] coordinates) {
    this.values = values;
    this.coordinates = coordinates;
    least = values.length == 0 ? Long.MAX_VALUE : values[0];
    most = values.length == 0 ? Long.MIN_VALUE : values[values.length - 1];
    long slots = SLOTS_PER_VALUE * (values.length + 1L);
    shift = Math.max(0, Long.numberOfLeadingZeros(slots) - Long.numberOfLeadingZeros(most - least));
    firstValues = new int[slot(most) + 2];
    for (long value : values) {
      firstValues[slot(value) + 1]++;
    }
    for (int slot = 1; slot < firstValues.length; slot++) {
      firstValues[slot] += firstValues[slot - 1];
    }
  }

  private int slot(long value) {
    return (int) ((value - least) >>> shift);
  }

  int coordinate(long value) {
    if (value < least || value > most) {
      return coordinates[value < least ? 0 : coordinates.length - 1];
    }
    int slot = slot(value);
    int low = firstValues[slot];
    int high = firstValues[slot + 1];
    if (shift == 0) {
      // The slot holds this very value, or none.
      return coordinates[low + high];
    }
    int found = Arrays.binarySearch(values, low, high, value);
    return coordinates[found >= 0 ? 2 * found + 1 : 2 * ~found];
  }
}
