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

  /** Drops all but a range of levels, and their values. */
  public void retain(int from, int to) {
    if (to - from == levelCount) {
      return;
    }
    int firstValue = valuesIn(0, from);
    int kept = valuesIn(from, to);
    if (maxRepetitionLevel > 0) {
      System.arraycopy(repetitionLevels, from, repetitionLevels, 0, to - from);
    }
    if (hasNulls()) {
      System.arraycopy(definitionLevels, from, definitionLevels, 0, to - from);
    }
    if (dictionary == null) {
      values.truncate(0);
      values.addAll(values, firstValue, firstValue + kept);
    } else {
      System.arraycopy(ids, firstValue, ids, 0, kept);
    }
    setCounts(to - from, kept);
  }
}
