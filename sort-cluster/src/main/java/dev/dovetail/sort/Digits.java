package dev.dovetail.sort;

/**
 * What a {@link RadixSort} sorts by: for each item a sequence of digits of up to 32 bits, the first
 * of which counts most. A depth names a place in those sequences.
 */
interface Digits {
  /** In place of a depth, where items have no more digits. */
  int END = -1;

  /** The depth of the first digit, or {@link #END}. */
  int start();

  /** The first depth, from this one on, at which a range of items may differ. */
  default int skipCommon(long[] items, int from, int to, int depth) {
    return depth;
  }

  int bits(int depth);

  /** Gives each item of a range its digit, by {@link RadixSort#item}. */
  void load(long[] items, int from, int to, int depth);

  /** Whether no item has a digit after this depth. */
  boolean isLast(int depth);

  /** The depth at which items with this digit go on, or {@link #END}. */
  int next(int depth, long digit);
}
