package dev.dovetail.format.write;

import dev.dovetail.format.internal.encoding.DictionaryBuilder;
import dev.dovetail.format.values.Dictionary;
import dev.dovetail.format.values.IntArrays;
import dev.dovetail.format.values.Values;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Translates ids of input dictionaries, and takes over an entry only when a row first uses it. */
final class UsedEntries {
  private static final int UNSEEN = -1;
  private static final int WAITING = -2;

  private final Values newValues = new Values();
  private int[] map = new int[0];
  private int[] newEntries = new int[0];
  private int[] newIds = new int[0];
  private @Nullable Dictionary mapped;

  /** Starts on another output dictionary. */
  void forget() {
    mapped = null;
  }

  void translate(
      Dictionary source,
      DictionaryBuilder builder,
      int[] sourceIds,
      int from,
      int to,
      int[] out,
      int offset) {
    Values entries = source.entries();
    if (source != mapped) {
      mapped = source;
      map = IntArrays.grow(map, entries.size());
      Arrays.fill(map, 0, entries.size(), UNSEEN);
    }
    int[] ids = map;
    int[] found = newEntries = IntArrays.grow(newEntries, to - from);
    int count = 0;
    // Without a branch, which would be mispredicted for columns with many entries.
    for (int i = from; i < to; i++) {
      int entry = sourceIds[i];
      int id = ids[entry];
      int isNew = id == UNSEEN ? 1 : 0;
      found[count] = entry;
      ids[entry] = id + isNew * (WAITING - UNSEEN);
      count += isNew;
    }
    if (count > 0) {
      newValues.reset(entries.width()).gather(entries, found, 0, count);
      newIds = IntArrays.grow(newIds, count);
      builder.intern(newValues, 0, count, newIds, 0);
      for (int i = 0; i < count; i++) {
        ids[found[i]] = newIds[i];
      }
    }
    int shift = offset - from;
    for (int i = from; i < to; i++) {
      out[i + shift] = ids[sourceIds[i]];
    }
  }
}
