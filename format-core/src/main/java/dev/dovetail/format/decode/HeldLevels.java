package dev.dovetail.format.decode;

import dev.dovetail.format.schema.Column;
import dev.dovetail.format.values.Batch;
import dev.dovetail.format.values.IntArrays;
import java.util.Arrays;

/** The levels of a {@link HeldColumn}. */
final class HeldLevels {
  private final int maxDefinitionLevel;
  private final boolean repeated;

  /** Whether one bit for each level does not say it all. */
  private final boolean deep;

  /** Small enough to stay in the cache while rows are gathered. */
  private long[] nulls;

  private byte[] definitionLevels;
  private byte[] repetitionLevels;
  private int[] rowStarts;
  private boolean hasNulls;
  private int levelCount;
  private int rowCount;

  HeldLevels(Column column, int rows, int expectedLevels) {
    maxDefinitionLevel = column.maxDefinitionLevel();
    repeated = column.isRepeated();
    deep = isDeep(column);
    nulls = new long[(expectedLevels >>> 6) + 1];
    definitionLevels = new byte[deep ? expectedLevels : 0];
    repetitionLevels = new byte[repeated ? expectedLevels : 0];
    rowStarts = repeated ? IntArrays.grow(new int[0], rows + 1) : new int[0];
  }

  private static boolean isDeep(Column column) {
    return column.isRepeated() || column.maxDefinitionLevel() > 1;
  }

  static long memoryFor(Column column, long rows, long levels) {
    return levels / Byte.SIZE
        + (isDeep(column) ? levels : 0)
        + (column.isRepeated() ? levels + Integer.BYTES * rows : 0);
  }

  int levelCount() {
    return levelCount;
  }

  int rowCount() {
    return rowCount;
  }

  boolean hasValue(int level) {
    return (nulls[level >>> 6] >>> level & 1) == 0;
  }

  /** The first level of a row, or for the row after the last the end. */
  int start(int row) {
    return repeated ? rowStarts[row] : row;
  }

  void add(Batch batch) {
    int count = batch.levelCount();
    int end = Math.addExact(levelCount, count);
    if (end >>> 6 >= nulls.length) {
      nulls = Arrays.copyOf(nulls, (end >>> 6) + (end >>> 8) + 1);
    }
    if (batch.hasNulls()) {
      hasNulls = true;
      markNulls(batch.definitionLevels(), count);
    }
    if (deep) {
      definitionLevels = grow(definitionLevels, end);
      for (int i = 0; i < count; i++) {
        definitionLevels[levelCount + i] =
            (byte) (batch.hasNulls() ? batch.definitionLevels()[i] : maxDefinitionLevel);
      }
    }
    if (repeated) {
      addRepetitionLevels(batch, end);
    } else {
      rowCount = end;
    }
    levelCount = end;
  }

  private void markNulls(int[] levels, int count) {
    int max = maxDefinitionLevel;
    for (int i = 0; i < count; ) {
      int first = levelCount + i;
      int inWord = Math.min(count - i, Long.SIZE - (first & 63));
      long word = 0;
      for (int bit = 0; bit < inWord; bit++) {
        word |= (long) ((levels[i + bit] - max) >>> 31) << bit;
      }
      nulls[first >>> 6] |= word << first;
      i += inWord;
    }
  }

  private void addRepetitionLevels(Batch batch, int end) {
    repetitionLevels = grow(repetitionLevels, end);
    rowStarts = IntArrays.grow(rowStarts, rowCount + batch.rowsIn(0, batch.levelCount()) + 1);
    int[] levels = batch.repetitionLevels();
    for (int level = levelCount, i = 0; level < end; level++, i++) {
      repetitionLevels[level] = (byte) levels[i];
      rowStarts[rowCount] = level;
      rowCount += levels[i] == 0 ? 1 : 0;
    }
    rowStarts[rowCount] = end;
  }

  private static byte[] grow(byte[] array, int count) {
    return array.length >= count ? array : Arrays.copyOf(array, Math.max(count, count + count / 4));
  }

  /** Gives a batch the levels of some rows, and as its ids the places of those with a value. */
  void gather(int[] rows, int from, int to, Batch out) {
    int count = to - from;
    if (deep) {
      gatherDeep(rows, from, to, out);
    } else if (hasNulls) {
      int[] places = out.reserveIds(count);
      int[] levels = out.reserveDefinitionLevels(count);
      long[] bits = nulls;
      int values = 0;
      for (int i = 0; i < count; i++) {
        int row = rows[from + i];
        int present = (int) (~bits[row >>> 6] >>> row) & 1;
        levels[i] = present;
        places[values] = row;
        values += present;
      }
      out.setCounts(count, values);
    } else {
      System.arraycopy(rows, from, out.reserveIds(count), 0, count);
      out.setCounts(count, count);
    }
  }

  private void gatherDeep(int[] rows, int from, int to, Batch out) {
    int total = 0;
    for (int i = from; i < to; i++) {
      total += start(rows[i] + 1) - start(rows[i]);
    }
    int[] places = out.reserveIds(total);
    int[] definition = out.reserveDefinitionLevels(total);
    int[] repetition = out.reserveRepetitionLevels(total);
    int count = 0;
    int values = 0;
    for (int i = from; i < to; i++) {
      for (int level = start(rows[i]), end = start(rows[i] + 1); level < end; level++, count++) {
        definition[count] = definitionLevels[level] & 0xFF;
        repetition[count] = repeated ? repetitionLevels[level] & 0xFF : 0;
        places[values] = level;
        values += definition[count] == maxDefinitionLevel ? 1 : 0;
      }
    }
    out.setCounts(count, values);
  }
}
