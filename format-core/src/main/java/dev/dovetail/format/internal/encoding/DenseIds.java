package dev.dovetail.format.internal.encoding;

import dev.dovetail.format.io.LittleEndian;
import dev.dovetail.format.values.IntegerRange;
import dev.dovetail.format.values.Values;
import org.jspecify.annotations.Nullable;

/**
 * Finds ids by the value itself, for integers that lie close together, as keys, dates and amounts
 * mostly do. It needs no hash and no comparison, and neighbouring values share cache lines.
 */
final class DenseIds {
  private static final int LARGEST_TABLE = 1 << 21;
  private static final int BLOCK = 512;

  /**
   * A table is not worth clearing and missing the cache in if fewer values than this share fill it.
   */
  private static final int SLOTS_PER_VALUE = 1024;

  /** The id plus one, by a value's low bits. No two values share those while the range fits. */
  private int[] table = new int[0];

  private final int[] missingIndexes = new int[BLOCK];

  private @Nullable IntegerRange range;

  /** Forgets the entries, which must be all that it was given. */
  void clear(Values entries) {
    for (int i = 0; range != null && i < entries.size(); i++) {
      table[slot(entries, i)] = 0;
    }
    range = null;
  }

  /** Returns false, having changed nothing, if the values lie too far apart. */
  boolean intern(Values values, int from, int to, int[] ids, int offset, Values entries) {
    IntegerRange added = IntegerRange.of(values, from, to);
    IntegerRange all = range == null ? added : range.union(added);
    long span = all.max() - all.min();
    if (span < 0
        || span >= LARGEST_TABLE
        || (span >= table.length && span / SLOTS_PER_VALUE > entries.size() + to - from)) {
      return false;
    }
    range = all;
    if (span >= table.length) {
      table = new int[Integer.highestOneBit((int) span | 1) << 1];
      for (int i = 0; i < entries.size(); i++) {
        table[slot(entries, i)] = i + 1;
      }
    }
    for (int start = from; start < to; start += BLOCK) {
      int end = Math.min(to, start + BLOCK);
      if (!lookUp(values, start, end, ids, offset - from)) {
        addMissing(values, start, end, ids, offset - from, entries);
      }
    }
    return true;
  }

  /** Only loads from the table, so that they all overlap. Returns false if a value was missing. */
  private boolean lookUp(Values values, int from, int to, int[] ids, int shift) {
    int[] slots = table;
    int mask = slots.length - 1;
    byte[] array = values.array();
    int width = values.width();
    int signs = 0;
    for (int i = from; i < to; i++) {
      int id = slots[LittleEndian.getInt(array, width == 4 ? i * 4 : i * 8) & mask] - 1;
      ids[i + shift] = id;
      signs |= id;
    }
    return signs >= 0;
  }

  private void addMissing(Values values, int from, int to, int[] ids, int shift, Values entries) {
    int[] missing = missingIndexes;
    int count = 0;
    for (int i = from; i < to; i++) {
      missing[count] = i;
      count += ids[i + shift] >>> 31;
    }
    int width = values.width();
    int size = entries.size();
    byte[] into = entries.extend(count);
    for (int i = 0; i < count; i++) {
      long bytes = LittleEndian.getLong(values.array(), missing[i] * width);
      int slot = (int) bytes & (table.length - 1);
      if (table[slot] == 0) {
        LittleEndian.putLong(into, size * width, bytes);
        table[slot] = ++size;
      }
      ids[missing[i] + shift] = table[slot] - 1;
    }
    entries.truncate(size);
  }

  private int slot(Values entries, int index) {
    return LittleEndian.getInt(entries.array(), index * entries.width()) & (table.length - 1);
  }
}
