package dev.dovetail.format.internal.encoding;

import dev.dovetail.format.values.Values;

/**
 * Gives each distinct value an id, in order of arrival. Values are equal only if their bytes are.
 */
public final class DictionaryBuilder {
  private final Values entries = new Values();
  private final DenseIds dense = new DenseIds();
  private final HashedIds hashed = new HashedIds(entries);
  private boolean isDense;

  public void reset(int width) {
    close(0);
    entries.reset(width);
    hashed.clear();
    isDense = width == 4 || width == 8;
  }

  /** The entries, by id. */
  public Values entries() {
    return entries;
  }

  /** Drops all but the first entries. No value may be added until the next reset. */
  public void close(int entriesKept) {
    dense.clear(entries);
    entries.truncate(entriesKept);
  }

  /** Stores the ids of a range of values in {@code ids}, from {@code offset} on. */
  public void intern(Values values, int from, int to, int[] ids, int offset) {
    if (from == to || (isDense && dense.intern(values, from, to, ids, offset, entries))) {
      return;
    }
    if (isDense) {
      isDense = false;
      dense.clear(entries);
      Values known = new Values().reset(entries.width());
      known.addAll(entries, 0, entries.size());
      entries.truncate(0);
      hashed.intern(known, 0, known.size(), new int[known.size()], 0);
    }
    hashed.intern(values, from, to, ids, offset);
  }
}
