package dev.dovetail.tpcds;

import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Some rows of store_sales. Every value fits an int: prices are in cents. */
final class Rows {
  static final int COLUMNS = 23;
  static final int BYTES_PER_ROW = COLUMNS * Integer.BYTES;
  static final int NULL = Integer.MIN_VALUE;

  private final int[] values;

  Rows(int count) {
    values = new int[Math.multiplyExact(count, COLUMNS)];
  }

  int count() {
    return values.length / COLUMNS;
  }

  int get(int row, int column) {
    return values[row * COLUMNS + column];
  }

  void set(int row, int column, int value) {
    values[row * COLUMNS + column] = value;
  }

  void copy(Rows source, int from, int to, int count) {
    System.arraycopy(source.values, from * COLUMNS, values, to * COLUMNS, count * COLUMNS);
  }

  /** The rows for each value of a column, {@link #NULL} included, in their order. */
  Map<Integer, Rows> splitBy(int column) {
    Map<Integer, IntStream.Builder> positions = new TreeMap<>();
    for (int row = 0; row < count(); row++) {
      positions.computeIfAbsent(get(row, column), value -> IntStream.builder()).add(row);
    }
    Map<Integer, Rows> parts = new TreeMap<>();
    positions.forEach((value, rows) -> parts.put(value, select(rows.build().toArray())));
    return parts;
  }

  private Rows select(int[] rows) {
    Rows selected = new Rows(rows.length);
    for (int i = 0; i < rows.length; i++) {
      selected.copy(this, rows[i], i, 1);
    }
    return selected;
  }
}
