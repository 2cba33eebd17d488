package dev.dovetail.format.internal.encoding;

import dev.dovetail.format.io.LittleEndian;
import dev.dovetail.format.values.IntegerRange;
import dev.dovetail.format.values.Values;
import org.jspecify.annotations.Nullable;

/**
 * Finds ids by the value itself, for integers that lie close together, as keys, dates and amounts
 * mostly do. It needs no hash, no comparison and no branch, and neighbouring values share cache
 * lines.
 */
final class DenseIds {
  private static final int LARGEST_TABLE = 1 << 21;

  /**
   * A table is not worth clearing and missing the cache in if fewer values than this share fill it.
   */
  private static final int SLOTS_PER_VALUE = 1024;

  /** The id plus one, by a value's low bits. No two values share those while the range fits. */
  private int[] table = new int[0];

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
    int known = entries.size();
    byte[] into = entries.extend(to - from);
    entries.truncate(lookUp(values, from, to, ids, offset - from, into, known));
    return true;
  }

  private int lookUp(
      Values values, int from, int to, int[] ids, int shift, byte[] entries, int known) {
    int[] slots = table;
    int mask = slots.length - 1;
    byte[] array = values.array();
    int width = values.width();
    int count = known;
    for (int i = from; i < to; i++) {
      long bytes = LittleEndian.getLong(array, i * width);
      int slot = (int) bytes & mask;
      int found = slots[slot];
      int isNew = (found - 1) >>> 31;
      // Every value is written behind the entries, but only a new one is kept.
      LittleEndian.putLong(entries, count * width, bytes);
      count += isNew;
      found |= count & -isNew;
      slots[slot] = found;
      ids[i + shift] = found - 1;
    }
    return count;
  }

  private int slot(Values entries, int index) {
    return LittleEndian.getInt(entries.array(), index * entries.width()) & (table.length - 1);
  }
}
