package dev.dovetail.engine.internal;

import dev.dovetail.format.meta.Bounds;
import dev.dovetail.format.meta.ChunkMetadata;
import dev.dovetail.format.meta.SizeStatistics;

/** Keeps merged chunks below the 2^31 values and decoded bytes at which readers overflow. */
final class ChunkTotals {
  private static final long LIMIT = 1_900_000_000;

  private final double[] totals;

  ChunkTotals(int columns) {
    totals = new double[columns];
  }

  /** Adds a slice, and says whether every chunk is still within the limit. */
  boolean add(RowSlice slice) {
    boolean within = true;
    for (int column = 0; column < totals.length; column++) {
      int source = slice.input().columnRead(column);
      totals[column] +=
          source < 0
              ? (double) slice.rowCount()
              : slice.share(extent(slice.group().metadata().chunks().get(source)));
      within &= totals[column] <= LIMIT;
    }
    return within;
  }

  private static long extent(ChunkMetadata chunk) {
    SizeStatistics sizes = chunk.extras().sizes();
    Bounds bounds = chunk.statistics().bounds();
    long decoded = chunk.uncompressedSize();
    if (sizes != null && sizes.unencodedBytes() >= 0) {
      decoded = sizes.unencodedBytes();
    } else if (bounds != null) {
      // Behind a dictionary, the bounds are the only values whose length the footer shows.
      decoded =
          Math.max(decoded, chunk.valueCount() * (bounds.min().length + bounds.max().length) / 2);
    }
    return Math.max(chunk.valueCount(), decoded);
  }
}
