package dev.dovetail.format.decode;

import dev.dovetail.format.internal.encoding.HashedIds;
import dev.dovetail.format.values.Values;

/** Numbers distinct byte arrays in order of arrival. Once it is filled, many threads may search. */
public final class ValueIndex {
  public static final int ABSENT = -1;

  /** Up to four slots of the hash table, and the entry's start. */
  private static final int BYTES_PER_ENTRY = 36;

  private final Values entries = new Values().reset(0);
  private final HashedIds ids = new HashedIds(entries);

  /** The number of a value, which is added if it is new. */
  public int add(Values values, int index) {
    return ids.internBytes(values.array(), values.offset(index), values.length(index));
  }

  /** The number of a value, or {@link #ABSENT}. */
  public int find(Values values, int index) {
    return ids.findBytes(values.array(), values.offset(index), values.length(index));
  }

  public int size() {
    return entries.size();
  }

  /** About the bytes that it holds. */
  public long memory() {
    return entries.plain().length() + (long) BYTES_PER_ENTRY * size();
  }
}
