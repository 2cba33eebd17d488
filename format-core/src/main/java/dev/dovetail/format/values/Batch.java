package dev.dovetail.format.values;

import dev.dovetail.format.schema.Column;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of one column: its levels, and for each level at the maximum definition level a value
 * or a dictionary id. It may start and end inside a row. Its arrays are reused, so keep none of
 * them.
 */
public final class Batch {
  private final Values values = new Values();
  private int[] repetitionLevels = new int[0];
  private int[] definitionLevels = new int[0];
  private int[] ids = new int[0];
  private @Nullable Dictionary dictionary;
  private int maxRepetitionLevel;
  private int maxDefinitionLevel;
  private int levelCount;
  private int valueCount;

  /** Empties this for levels and plain values of a column. */
  public Batch reset(Column column) {
    maxRepetitionLevel = column.maxRepetitionLevel();
    maxDefinitionLevel = column.maxDefinitionLevel();
    values.reset(column.width());
    dictionary = null;
    return setCounts(0, 0);
  }

  public Batch setCounts(int levels, int nonNullValues) {
    levelCount = levels;
    valueCount = nonNullValues;
    return this;
  }

  /** Says that {@link #ids} stand for the values, or with null that {@link #values} hold them. */
  public void setDictionary(@Nullable Dictionary entries) {
    dictionary = entries;
  }

  public int levelCount() {
    return levelCount;
  }

  public int valueCount() {
    return valueCount;
  }

  /** If not, every definition level is the maximum, and {@link #definitionLevels} is not filled. */
  public boolean hasNulls() {
    return valueCount < levelCount;
  }

  /** Filled only for a repeated column. */
  public int[] repetitionLevels() {
    return repetitionLevels;
  }

  public int[] definitionLevels() {
    return definitionLevels;
  }

  public int[] ids() {
    return ids;
  }

  public Values values() {
    return values;
  }

  public @Nullable Dictionary dictionary() {
    return dictionary;
  }

  public int[] reserveRepetitionLevels(int count) {
    repetitionLevels = IntArrays.grow(repetitionLevels, count);
    return repetitionLevels;
  }

  public int[] reserveDefinitionLevels(int count) {
    definitionLevels = IntArrays.grow(definitionLevels, count);
    return definitionLevels;
  }

  public int[] reserveIds(int count) {
    ids = IntArrays.grow(ids, count);
    return ids;
  }

  public boolean startsRow(int level) {
    return maxRepetitionLevel == 0 || repetitionLevels[level] == 0;
  }

  public boolean hasValue(int level) {
    return !hasNulls() || definitionLevels[level] == maxDefinitionLevel;
  }

  /** How many rows start in a range of levels. */
  public int rowsIn(int from, int to) {
    return maxRepetitionLevel == 0 ? to - from : IntArrays.count(repetitionLevels, from, to, 0);
  }

  /** How many of a range of levels have a value. */
  public int valuesIn(int from, int to) {
    if (to - from == levelCount) {
      return valueCount;
    }
    return hasNulls() ? IntArrays.count(definitionLevels, from, to, maxDefinitionLevel) : to - from;
  }

  /** The level at which the row after {@code rows} others starts, from a level on; else the end. */
  public int skipRows(int from, long rows) {
    if (maxRepetitionLevel == 0) {
      return (int) Math.min(levelCount, from + rows);
    }
    long left = rows;
    for (int level = from; level < levelCount; level++) {
      if (repetitionLevels[level] == 0 && left-- == 0) {
        return level;
      }
    }
    return levelCount;
  }

  /** Adds one of the values to others. */
  public void copyValue(int index, Values to) {
    if (dictionary == null) {
      to.addAll(values, index, index + 1);
    } else {
      to.gather(dictionary.entries(), ids, index, index + 1);
    }
  }

  /**
   * Drops the rows that are not wanted.
   *
   * @param firstRow the position of the first row that starts in this batch
   */
  public void retain(RowSelection rows, long firstRow) {
    int level = skipRows(0, 0);
    int value = valuesIn(0, level);
    boolean keepsEndOfRow = rows.contains(firstRow - 1);
    int keptLevels = keepsEndOfRow ? level : 0;
    int keptValues = keepsEndOfRow ? value : 0;
    if (dictionary == null) {
      values.truncate(keptValues);
    }
    for (long row = firstRow, start;
        level < levelCount && (start = rows.nextWanted(row)) < rows.end(); ) {
      int from = skipRows(level, start - row);
      row = rows.endOfRun(start);
      value += valuesIn(level, from);
      level = skipRows(from, row - start);
      int count = valuesIn(from, level);
      if (maxRepetitionLevel > 0) {
        System.arraycopy(repetitionLevels, from, repetitionLevels, keptLevels, level - from);
      }
      if (hasNulls()) {
        System.arraycopy(definitionLevels, from, definitionLevels, keptLevels, level - from);
      }
      if (dictionary == null) {
        values.addAll(values, value, value + count);
      } else {
        System.arraycopy(ids, value, ids, keptValues, count);
      }
      keptLevels += level - from;
      keptValues += count;
      value += count;
    }
    setCounts(keptLevels, keptValues);
  }
}
