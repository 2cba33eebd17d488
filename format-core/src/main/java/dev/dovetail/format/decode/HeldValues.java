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

  private Values expanded = new Values();
  private @Nullable Dictionary mapped;
  private int[] entryOfId = new int[0];

  HeldValues(Column column, HeldColumn.Size expected, boolean keepsDictionary) {
    this.keepsDictionary = keepsDictionary;
    this.hasIds = keepsDictionary || !liesInPlace(column);
    this.longest = column.width();
    entries.reset(column.width());
    entries.reserve(
        column.width() == 0 ? expected.valueBytes() : column.width() * expected.levels());
    if (hasIds) {
      entryOfLevel = IntArrays.grow(entryOfLevel, Math.toIntExact(expected.levels()));
    }
  }

  private static boolean liesInPlace(Column column) {
    return column.width() == Integer.BYTES || column.width() == Long.BYTES;
  }

  static long memoryFor(Column column, HeldColumn.Size size) {
    if (column.width() == 0) {
      return 2 * Integer.BYTES * size.levels() + size.valueBytes();
    }
    return size.levels() * (column.width() + (liesInPlace(column) ? 0 : Integer.BYTES));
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

  /** Puts each value of a batch at its place, all of which lie below a limit. */
  void add(Batch batch, int[] places, int limit) {
    if (hasIds) {
      addIds(batch, places, limit);
      return;
    }
    byte[] out = entries.extend(limit - entries.size());
    int count = batch.valueCount();
    Values values = batch.values();
    Dictionary dictionary = batch.dictionary();
    if (dictionary != null) {
      values = expanded.reset(entries.width());
      values.gather(dictionary.entries(), batch.ids(), 0, count);
    }
    if (entries.width() == Integer.BYTES) {
      scatterInts(values.array(), count, places, out);
    } else {
      scatterLongs(values.array(), count, places, out);
    }
  }

  private static void scatterInts(byte[] in, int count, int[] places, byte[] out) {
    for (int i = 0; i < count; i++) {
      LittleEndian.putInt(out, places[i] * 4, LittleEndian.getInt(in, i * 4));
    }
  }

  private static void scatterLongs(byte[] in, int count, int[] places, byte[] out) {
    for (int i = 0; i < count; i++) {
      LittleEndian.putLong(out, places[i] * 8, LittleEndian.getLong(in, i * 8));
    }
  }

  private void addIds(Batch batch, int[] places, int limit) {
    entryOfLevel = IntArrays.grow(entryOfLevel, limit);
    int known = entries.size();
    Dictionary dictionary = batch.dictionary();
    if (dictionary == null) {
      entries.addAll(batch.values(), 0, batch.valueCount());
    } else if (dictionary != mapped) {
      startMapping(dictionary);
    }
    for (int i = 0; i < batch.valueCount(); i++) {
      entryOfLevel[places[i]] =
          dictionary == null ? known + i : entryOf(dictionary, batch.ids()[i]);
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

  void trim() {
    expanded = new Values();
    entryOfId = new int[0];
    mapped = null;
  }
}
