package dev.dovetail.format.order;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.IntFunction;

/**
 * The keys of rows picked by hash, from which the ranks of a curve and the bounds of ranges follow.
 * It is the same in whatever order, and in however many parts, the rows were offered.
 */
public final class KeySample implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int MOST_ROWS = 1 << 15;
  private static final long MOST_BYTES = 8 << 20;

  /** Very long keys may exceed the limit in bytes rather than leave no sample. */
  private static final int LEAST_ROWS = 32;

  private record Row(int level, byte[][] keys) implements Serializable {}

  private final ArrayList<Row> rows = new ArrayList<>();
  private long bytes;

  /** One row in two to the power of this is kept. */
  private volatile int level;

  /** An empty sample, to which about this many rows will be offered. */
  public KeySample(long expectedRows) {
    level = Long.SIZE - Long.numberOfLeadingZeros(Math.max(0, expectedRows - 1) / MOST_ROWS);
  }

  /** One sample of all the rows that several were taken from. */
  public static KeySample union(Collection<KeySample> samples) {
    KeySample all = new KeySample(0);
    samples.forEach(sample -> all.level = Math.max(all.level, sample.level));
    samples.forEach(sample -> sample.rows.forEach(all::add));
    return all;
  }

  /**
   * Offers rows that are numbered from {@code first} on. Many threads may do so at once.
   *
   * @param keys gives a row's normalized keys, by its place among these
   */
  public void offer(long first, int count, IntFunction<byte[][]> keys) {
    int least = level;
    for (int row = 0; row < count; row++) {
      int rowLevel = levelOf(first + row);
      if (rowLevel >= least) {
        add(new Row(rowLevel, keys.apply(row)));
        least = level;
      }
    }
  }

  /** By a hash, since every n-th row would miss values that come in turns. */
  private static int levelOf(long number) {
    long hash = (number + 1) * 0x9E3779B97F4A7C15L;
    return Long.numberOfLeadingZeros((hash ^ (hash >>> 29)) * 0xBF58476D1CE4E5B9L);
  }

  private synchronized void add(Row row) {
    if (row.level >= level) {
      rows.add(row);
      bytes += size(row);
    }
    while (rows.size() > MOST_ROWS || (bytes > MOST_BYTES && rows.size() > LEAST_ROWS)) {
      int raised = level + 1;
      level = raised;
      rows.removeIf(kept -> kept.level < raised);
      bytes = rows.stream().mapToLong(KeySample::size).sum();
    }
  }

  private static long size(Row row) {
    long size = 0;
    for (byte[] key : row.keys) {
      size += key.length;
    }
    return size;
  }

  /** Each row's normalized keys. The rows are in no order, and their arrays must not be changed. */
  public synchronized List<byte[][]> rows() {
    return rows.stream().map(Row::keys).toList();
  }
}
