package dev.dovetail.iceberg.internal.deletes;

import dev.dovetail.format.decode.ValueIndex;
import dev.dovetail.format.values.IntArrays;
import dev.dovetail.format.values.RowSet;
import dev.dovetail.format.values.Values;
import java.util.BitSet;

/**
 * Keys of equality deletes, each with the delete files that name it. Files are numbered from the
 * oldest. Once it is filled, many threads may search.
 */
final class DeletedKeys {
  private static final int END = -1;

  private final ValueIndex keys = new ValueIndex();

  /** By key: the first link of a chain that runs from its newest file to its oldest. */
  private int[] firstLink = new int[0];

  private int[] fileOfLink = new int[0];
  private int[] nextLink = new int[0];
  private int links;
  private final BitSet files = new BitSet();

  /** Files must come in the order of their numbers. */
  void add(Values values, int index, int file) {
    int known = keys.size();
    int key = keys.add(values, index);
    int newest = key < known ? firstLink[key] : END;
    if (newest != END && fileOfLink[newest] == file) {
      return;
    }
    firstLink = IntArrays.grow(firstLink, key + 1);
    fileOfLink = IntArrays.grow(fileOfLink, links + 1);
    nextLink = IntArrays.grow(nextLink, links + 1);
    fileOfLink[links] = file;
    nextLink[links] = newest;
    firstLink[key] = links++;
    files.set(file);
  }

  boolean hasKeysOfAny(BitSet others) {
    return files.intersects(others);
  }

  /** Adds the rows whose keys are in one of the files that apply. */
  void findRows(RowKeys rows, long firstRow, BitSet applying, RowSet.Builder deleted) {
    int oldest = applying.nextSetBit(0);
    boolean[] hit = new boolean[rows.keys().size()];
    for (int i = 0; i < hit.length; i++) {
      int key = keys.find(rows.keys(), i);
      int link = key == ValueIndex.ABSENT ? END : firstLink[key];
      for (; link != END && fileOfLink[link] >= oldest && !hit[i]; link = nextLink[link]) {
        hit[i] = applying.get(fileOfLink[link]);
      }
    }
    for (int row = 0; row < rows.rowCount(); row++) {
      if (hit[rows.keyOf(row)]) {
        deleted.add(firstRow + row);
      }
    }
  }

  /** About the bytes that it holds. */
  long memory() {
    return keys.memory() + (long) Integer.BYTES * (keys.size() + 2L * links);
  }
}
