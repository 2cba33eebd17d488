package dev.dovetail.engine.internal;

/**
 * How a sort divides its memory.
 *
 * @param batch for the rows that are sorted together, with their keys
 * @param rowGroups for output in the making
 * @param fetch for each of two stretches of input, while a batch is loaded and no output is made
 * @param footers for keeping inputs open between their uses
 */
record SortBudget(long batch, long rowGroups, long fetch, long footers) {
  /** For a parsed footer entry. */
  static final int MEMORY_PER_CHUNK = 512;

  /** The most sorted runs that are merged at once. */
  static final int FAN_IN = 32;

  /** With less, a batch would be all footers and no rows. */
  private static final long LEAST_PER_COLUMN = 4L * FAN_IN * MEMORY_PER_CHUNK;

  static SortBudget of(long memory, int columns) {
    return new SortBudget(
        Math.max(memory / 8 * 5, LEAST_PER_COLUMN * columns), memory / 4, memory / 8, memory / 8);
  }

  /** The budget whose batch takes rows of this weight. */
  static long memoryFor(double weight) {
    return (long) (weight / 5 * 8);
  }

  /** The step in which a merge reads its runs. One of each run leaves most of a batch free. */
  long block() {
    return batch / FAN_IN / 8;
  }
}
