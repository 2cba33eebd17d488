package dev.dovetail.format.decode;

import dev.dovetail.format.schema.Column;
import dev.dovetail.format.values.Batch;
import dev.dovetail.format.values.IntArrays;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The levels of a {@link HeldColumn}. */
final class HeldLevels {
  private final int maxDefinitionLevel;
  private final boolean repeated;
  private final int @Nullable [] placeOfRow;

  /** Whether one bit for each level does not say it all. */
  private final boolean deep;

  private long[] nulls;

  private byte[] definitionLevels;
  private byte[] repetitionLevels;
  private int[] rowStarts;
  private boolean hasNulls;
  private int levelCount;
  private int rowCount;

  /** Of the last batch: where its levels went, and where those with a value and those without. */
  private int[] places = new int[0];

  private int[] valuePlaces = new int[0];
  private int[] nullPlaces = new int[0];

  HeldLevels(Column column, HeldColumn.Size expected, int @Nullable [] placeOfRow) {
    int rows = Math.toIntExact(expected.rows());
    int expectedLevels = Math.toIntExact(expected.levels());
    this.placeOfRow = placeOfRow;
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

  static long memoryFor(Column column, HeldColumn.Size size) {
    long levels = size.levels();
    return levels / Byte.SIZE
        + (isDeep(column) ? levels : 0)
        + (column.isRepeated() ? levels + Integer.BYTES * size.rows() : 0);
  }

  int levelCount() {
    return levelCount;
  }

  int rowCount() {
    return rowCount;
  }

  boolean hasNulls() {
    return hasNulls;
  }

  boolean hasValue(int level) {
    return (nulls[level >>> 6] >>> level & 1) == 0;
  }

  /** The first level of a row, or for the row after the last the end. */
  int start(int row) {
    return repeated ? rowStarts[row] : row;
  }

  /** Above every place that a level has been given. */
  int placesInUse() {
    return placeOfRow == null ? levelCount : placeOfRow.length;
  }

  /** Returns the place of each level that has a value. */
  int[] add(Batch batch) {
    int count = batch.levelCount();
    int end = Math.addExact(levelCount, count);
    findPlaces(count);
    if (repeated) {
      addRepetitionLevels(batch, end);
    } else {
      rowCount = end;
    }
    levelCount = end;
    if (end >>> 6 >= nulls.length) {
      nulls = Arrays.copyOf(nulls, (end >>> 6) + (end >>> 8) + 1);
    }
    if (deep) {
      definitionLevels = grow(definitionLevels, placesInUse());
      for (int i = 0; i < count; i++) {
        definitionLevels[places[i]] =
            (byte) (batch.hasNulls() ? batch.definitionLevels()[i] : maxDefinitionLevel);
      }
    }
    return batch.hasNulls() ? markNulls(batch.definitionLevels(), count) : places;
  }

  void trim() {
    places = valuePlaces = nullPlaces = new int[0];
  }

  private void findPlaces(int count) {
    places = IntArrays.grow(places, count);
    if (placeOfRow != null) {
      System.arraycopy(placeOfRow, levelCount, places, 0, count);
      return;
    }
    for (int i = 0; i < count; i++) {
      places[i] = levelCount + i;
    }
  }

  private int[] markNulls(int[] levels, int count) {
    hasNulls = true;
    int[] all = places;
    int[] ofValues = valuePlaces = IntArrays.grow(valuePlaces, count);
    int[] ofNulls = nullPlaces = IntArrays.grow(nullPlaces, count);
    int max = maxDefinitionLevel;
    int found = 0;
    // Without a branch, which would often be mispredicted.
    for (int i = 0; i < count; i++) {
      ofValues[i - found] = all[i];
      ofNulls[found] = all[i];
      found += (levels[i] - max) >>> 31;
    }
    for (int i = 0; i < found; i++) {
      nulls[ofNulls[i] >>> 6] |= 1L << ofNulls[i];
    }
    return ofValues;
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
