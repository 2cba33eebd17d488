package dev.dovetail.format.internal.encoding;

import dev.dovetail.format.io.LittleEndian;
import dev.dovetail.format.values.Values;
import java.util.Arrays;

/** Finds the ids of any values in a hash table, and adds those that are new to the entries. */
public final class HashedIds {
  private static final long MIX = 0x9E3779B97F4A7C15L;
  private static final int FIRST_BITS = 8;

  private final Values entries;

  /** Open addressing. A slot holds a tag above the id plus one; a 4-byte value is its own tag. */
  private long[] slots = new long[1 << FIRST_BITS];

  private int bits = FIRST_BITS;

  public HashedIds(Values entries) {
    this.entries = entries;
  }

  void clear() {
    bits = FIRST_BITS;
    Arrays.fill(slots, 0, 1 << bits, 0);
  }

  /** Stores the ids of a range of values in {@code ids}, from {@code offset} on. */
  void intern(Values values, int from, int to, int[] ids, int offset) {
    byte[] array = values.array();
    int shift = offset - from;
    if (values.width() == 4) {
      for (int i = from; i < to; i++) {
        ids[i + shift] = internInt(LittleEndian.getInt(array, i * 4));
      }
    } else if (values.width() == 8) {
      for (int i = from; i < to; i++) {
        ids[i + shift] = internLong(LittleEndian.getLong(array, i * 8));
      }
    } else {
      for (int i = from; i < to; i++) {
        ids[i + shift] = internBytes(array, values.offset(i), values.length(i));
      }
    }
  }

  private int internInt(int value) {
    int slot = home(value);
    for (long found; (found = slots[slot]) != 0; slot = after(slot)) {
      if ((int) (found >>> 32) == value) {
        return (int) found - 1;
      }
    }
    int at = entries.extendByOne(4);
    LittleEndian.putInt(entries.array(), at, value);
    return claim(slot, value);
  }

  private int internLong(long value) {
    int tag = tag(value);
    int slot = home(tag);
    for (long found; (found = slots[slot]) != 0; slot = after(slot)) {
      int id = (int) found - 1;
      if ((int) (found >>> 32) == tag && LittleEndian.getLong(entries.array(), id * 8) == value) {
        return id;
      }
    }
    int at = entries.extendByOne(8);
    LittleEndian.putLong(entries.array(), at, value);
    return claim(slot, tag);
  }

  public int internBytes(byte[] array, int offset, int length) {
    int tag = hash(array, offset, length);
    int slot = slotOf(tag, array, offset, length);
    if (slots[slot] != 0) {
      return (int) slots[slot] - 1;
    }
    entries.add(array, offset, length);
    return claim(slot, tag);
  }

  /** The id of a value that {@link #internBytes} has seen, or -1. It changes nothing. */
  public int findBytes(byte[] array, int offset, int length) {
    return (int) slots[slotOf(hash(array, offset, length), array, offset, length)] - 1;
  }

  /** The slot that holds a value, or the free one where it belongs. */
  private int slotOf(int tag, byte[] array, int offset, int length) {
    int slot = home(tag);
    for (long found; (found = slots[slot]) != 0; slot = after(slot)) {
      int id = (int) found - 1;
      if ((int) (found >>> 32) == tag
          && entries.length(id) == length
          && areEqual(entries.array(), entries.offset(id), array, offset, length)) {
        break;
      }
    }
    return slot;
  }

  /** For short values, {@code Arrays.equals} spends more on its checks than on comparing. */
  private static boolean areEqual(byte[] a, int aAt, byte[] b, int bAt, int length) {
    long differences = 0;
    int whole = length & ~7;
    for (int i = 0; i < whole; i += 8) {
      differences |= LittleEndian.getLong(a, aAt + i) ^ LittleEndian.getLong(b, bAt + i);
    }
    return (differences | (tail(a, aAt, length) ^ tail(b, bAt, length))) == 0;
  }

  /** The bytes of a value that follow its last whole word. */
  private static long tail(byte[] array, int offset, int length) {
    return LittleEndian.getLong(array, offset + (length & ~7)) & ((1L << (8 * (length & 7))) - 1);
  }

  private static int hash(byte[] array, int offset, int length) {
    long hash = length * MIX;
    for (int at = offset, end = offset + length - 8; at <= end; at += 8) {
      hash = mix(hash ^ LittleEndian.getLong(array, at));
    }
    return tag(hash ^ tail(array, offset, length));
  }

  private static int tag(long value) {
    return (int) (mix(value) >>> 32);
  }

  private static long mix(long value) {
    long product = value * MIX;
    return (product ^ (product >>> 32)) * MIX;
  }

  private int home(int tag) {
    return (tag * (int) (MIX >>> 32)) >>> -bits;
  }

  private int after(int slot) {
    return (slot + 1) & ((1 << bits) - 1);
  }

  /** Records the entry that was just added. */
  private int claim(int slot, int tag) {
    int count = entries.size();
    slots[slot] = ((long) tag << 32) | count;
    if (count > 1 << (bits - 1)) {
      grow();
    }
    return count - 1;
  }

  private void grow() {
    long[] taken = new long[entries.size() + 1];
    int count = 0;
    for (int slot = 0; slot < 1 << bits; slot++) {
      taken[count] = slots[slot];
      count += slots[slot] == 0 ? 0 : 1;
    }
    // A small table stays sparse, since it fits the cache either way and probes cost branches.
    bits += bits < 16 ? 2 : 1;
    if (slots.length < 1 << bits) {
      slots = new long[1 << bits];
    } else {
      Arrays.fill(slots, 0, 1 << bits, 0);
    }
    for (int i = 0; i < count; i++) {
      int slot = home((int) (taken[i] >>> 32));
      while (slots[slot] != 0) {
        slot = after(slot);
      }
      slots[slot] = taken[i];
    }
  }
}
