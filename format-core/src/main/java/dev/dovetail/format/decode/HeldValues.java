package dev.dovetail.format.decode;

import dev.dovetail.format.io.LittleEndian;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.values.Batch;
import dev.dovetail.format.values.Dictionary;
import dev.dovetail.format.values.IntArrays;
import dev.dovetail.format.values.Values;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The values of a {@link HeldColumn}. A value of 4 or 8 bytes lies at its level's own place, since
 * an id would be no smaller. Other levels hold ids, so that a dictionary's entry is stored once.
 */
final class HeldValues {
  private static final int UNSEEN = -1;

  private final Values entries = new Values();
  private final boolean hasIds;
  private final boolean keepsDictionary;
  private int[] entryOfLevel = new int[0];
  private int longest;

  private @Nullable Dictionary mapped;
  private int[] entryOfId = new int[0];

  HeldValues(Column column, int expectedLevels, long expectedBytes, boolean keepsDictionary) {
    this.keepsDictionary = keepsDictionary;
    this.hasIds = keepsDictionary || !liesInPlace(column);
    this.longest = column.width();
    entries.reset(column.width());
    entries.reserve(column.width() == 0 ? expectedBytes : (long) column.width() * expectedLevels);
    if (hasIds) {
      entryOfLevel = IntArrays.grow(entryOfLevel, expectedLevels);
    }
  }

  private static boolean liesInPlace(Column column) {
    return column.width() == Integer.BYTES || column.width() == Long.BYTES;
  }

  static long memoryFor(Column column, long levels, long valueBytes) {
    if (column.width() == 0) {
      return 2 * Integer.BYTES * levels + valueBytes;
    }
    return levels * (column.width() + (liesInPlace(column) ? 0 : Integer.BYTES));
  }

  Values entries() {
    return entries;
  }

  boolean hasIds() {
    return hasIds;
  }

  int longest() {
    return longest;
  }

  int entryOf(int level) {
    return hasIds ? entryOfLevel[level] : level;
  }

  /** Turns the places of levels into those of their entries. */
  void toEntries(int[] levels, int count) {
    for (int i = 0; hasIds && i < count; i++) {
      levels[i] = entryOfLevel[levels[i]];
    }
  }

  void add(Batch batch, int firstLevel) {
    if (hasIds) {
      addIds(batch, firstLevel);
      return;
    }
    Dictionary dictionary = batch.dictionary();
    if (dictionary == null) {
      entries.addAll(batch.values(), 0, batch.valueCount());
    } else {
      entries.gather(dictionary.entries(), batch.ids(), 0, batch.valueCount());
    }
    if (batch.hasNulls()) {
      spread(batch, firstLevel);
    }
  }

  /** From the back, so that no value is overwritten before it has moved. */
  private void spread(Batch batch, int firstLevel) {
    byte[] array = entries.extend(batch.levelCount() - batch.valueCount());
    int[] levels = batch.definitionLevels();
    int max = batch.maxDefinitionLevel();
    int value = firstLevel + batch.valueCount() - 1;
    int level = batch.levelCount() - 1;
    // A null takes the bits of a mask, since a branch on it would often be mispredicted.
    if (entries.width() == Integer.BYTES) {
      for (; level >= 0 && value >= firstLevel; level--) {
        int present = ~((levels[level] - max) >> 31);
        int bits = LittleEndian.getInt(array, value * 4) & present;
        LittleEndian.putInt(array, (firstLevel + level) * 4, bits);
        value += present;
      }
    } else {
      for (; level >= 0 && value >= firstLevel; level--) {
        int present = ~((levels[level] - max) >> 31);
        long bits = LittleEndian.getLong(array, value * 8) & present;
        LittleEndian.putLong(array, (firstLevel + level) * 8, bits);
        value += present;
      }
    }
    int width = entries.width();
    Arrays.fill(array, firstLevel * width, (firstLevel + level + 1) * width, (byte) 0);
  }

  private void addIds(Batch batch, int firstLevel) {
    entryOfLevel = IntArrays.grow(entryOfLevel, Math.addExact(firstLevel, batch.levelCount()));
    int known = entries.size();
    Dictionary dictionary = batch.dictionary();
    if (dictionary == null) {
      entries.addAll(batch.values(), 0, batch.valueCount());
    } else if (dictionary != mapped) {
      startMapping(dictionary);
    }
    for (int level = 0, value = 0; level < batch.levelCount(); level++) {
      if (batch.hasValue(level)) {
        entryOfLevel[firstLevel + level] =
            dictionary == null ? known + value : entryOf(dictionary, batch.ids()[value]);
        value++;
      }
    }
    for (int entry = known; entries.width() == 0 && entry < entries.size(); entry++) {
      longest = Math.max(longest, entries.length(entry));
    }
  }

  private void startMapping(Dictionary dictionary) {
    int size = dictionary.entries().size();
    mapped = dictionary;
    entryOfId = IntArrays.grow(entryOfId, size);
    Arrays.fill(entryOfId, 0, size, UNSEEN);
    for (int id = 0; keepsDictionary && id < size; id++) {
      take(dictionary, id);
    }
  }

  /** Only entries in use are taken over: a few rows of a chunk need little of its dictionary. */
  private int entryOf(Dictionary dictionary, int id) {
    if (entryOfId[id] == UNSEEN) {
      take(dictionary, id);
    }
    return entryOfId[id];
  }

  private void take(Dictionary dictionary, int id) {
    entryOfId[id] = entries.size();
    entries.addAll(dictionary.entries(), id, id + 1);
  }

  void forgetInput() {
    mapped = null;
  }
}
