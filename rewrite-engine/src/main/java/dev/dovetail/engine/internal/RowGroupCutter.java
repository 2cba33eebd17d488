package dev.dovetail.engine.internal;

import dev.dovetail.format.read.ParquetFile;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * Cuts the rows of one kind of input into output row groups, in order. Output sizes are guesses,
 * which it corrects by how the row groups before turned out.
 */
final class RowGroupCutter implements Cutter {
  /** How far a row group may miss its wanted size rather than split an input row group. */
  private static final double TOLERANCE = 0.25;

  /** A row group is kept whole up to this many times the target file size. */
  private static final double LARGEST_KEPT = 1.3;

  private final SliceSource inputs;
  private final FileSizes fileSizes;

  private final ChunkPlanner planner;
  private final SizeRatio mergedRatio;
  private final Deque<RowSlice> slices = new ArrayDeque<>();
  private double bytesQueued;
  private double keptRatio = 1;
  private long rowLimit = Long.MAX_VALUE;
  private long mergedRowLimit = Long.MAX_VALUE;

  RowGroupCutter(SliceSource inputs, FileSizes fileSizes, ChunkPlanner planner) {
    this.inputs = inputs;
    this.fileSizes = fileSizes;
    this.planner = planner;
    this.mergedRatio = new SizeRatio(fileSizes);
  }

  @Override
  public boolean hasNext() throws IOException {
    for (List<RowSlice> more; slices.isEmpty() && (more = inputs.next()) != null; ) {
      for (RowSlice slice : more) {
        if (slice.rowCount() > 0) {
          slices.addLast(slice);
          bytesQueued += rawSize(slice);
        }
      }
    }
    return !slices.isEmpty();
  }

  @Override
  public RowGroupCut next(long fileSize, long memory) throws IOException {
    RowSlice first = slices.getFirst();
    long needed = canKeepWhole(first, fileSize) ? keptMemory(first) : Long.MAX_VALUE;
    RowGroupCut cut;
    if (needed <= memory) {
      cut = new RowGroupCut(List.of(take(first.rowCount())), true, keptSize(first), needed);
    } else {
      cut = merge(fileSize, memory);
    }
    rowLimit = Long.MAX_VALUE;
    return cut;
  }

  private boolean canKeepWhole(RowSlice slice, long fileSize) {
    long size = keptSize(slice);
    return isKeptAtSomePoint(slice)
        && slice.rowCount() <= rowLimit
        && fileSizes.after(fileSize, size) <= fileSizes.most();
  }

  private boolean isKeptAtSomePoint(RowSlice slice) {
    return slice.isLarge()
        && slice.isWhole()
        && keptSize(slice) <= LARGEST_KEPT * (double) fileSizes.target();
  }

  private long keptSize(RowSlice slice) {
    return (long) (rawSize(slice) * keptRatio);
  }

  /** A local file is read as it is needed, and what is copied from it is never held. */
  private long keptMemory(RowSlice slice) throws IOException {
    ParquetFile file = slice.input().file;
    if (!file.file().isLocal() || file.loadedBytes() > 0) {
      return slice.memory() + keptSize(slice);
    }
    return (long) ((double) Math.max(0, slice.size() - planner.bytesCopied(slice)) * keptRatio);
  }

  private RowGroupCut merge(long fileSize, long memoryLimit) throws IOException {
    // As in a full rewrite, only the last row group is small. Evening them out would slow some
    // scans: two readers wait longer for three equal row groups.
    double room = (double) fileSizes.room(fileSize);
    double wanted =
        room / Math.max(1, Math.ceil(room / (double) fileSizes.rowGroup() - TOLERANCE / 2));

    List<RowSlice> taken = new ArrayList<>();
    double size = 0;
    double memory = 0;
    long rowsLeft = Math.min(rowLimit, mergedRowLimit);
    for (boolean more = true; more && rowsLeft > 0 && hasNext(); ) {
      RowSlice next = slices.getFirst();
      double nextSize = rawSize(next) * mergedRatio.value();
      double nextMemory = next.memoryHeld() + nextSize;
      boolean isRemainder = size + sizeLeft() <= wanted * (1 + TOLERANCE);
      double excess = isRemainder ? 0 : size + nextSize - wanted;
      boolean fitsSize =
          excess <= 0
              || (excess <= wanted * TOLERANCE && (excess < wanted - size || !next.isWhole()));
      boolean fitsMemory = memory + nextMemory <= (double) memoryLimit;
      boolean enough =
          (!fitsSize && size >= wanted * (1 - TOLERANCE))
              || (!fitsMemory && memory >= (double) memoryLimit / 2)
              || (next.rowCount() > rowsLeft
                  && rowsLeft < mergedRowLimit / 2
                  && mergedRowLimit < Long.MAX_VALUE);
      if (!taken.isEmpty() && (enough || isKeptAtSomePoint(next))) {
        break;
      }
      double part =
          Math.min(
              fitsSize ? 1 : (wanted - size) / nextSize,
              fitsMemory ? 1 : ((double) memoryLimit - memory) / nextMemory);
      long rows =
          Math.min(
              rowsLeft,
              part >= 1 ? next.rowCount() : Math.max(1, (long) (part * (double) next.rowCount())));

      taken.add(take(rows));
      double share = (double) rows / (double) next.rowCount();
      size += nextSize * share;
      memory += nextMemory * share;
      rowsLeft -= rows;
      more = rows == next.rowCount() && excess <= 0;
    }
    return new RowGroupCut(taken, false, (long) size, (long) memory);
  }

  private double sizeLeft() {
    return Math.max(1, (bytesQueued + (double) inputs.bytesLeft()) * mergedRatio.value());
  }

  private RowSlice take(long rows) {
    RowSlice slice = slices.removeFirst();
    if (rows < slice.rowCount()) {
      RowSlice head = slice.head(rows);
      slices.addFirst(slice.withRange(head.rows().end(), slice.rows().end()));
      slice = head;
    }
    bytesQueued -= rawSize(slice);
    return slice;
  }

  private static double rawSize(RowSlice slice) {
    return slice.share(slice.size());
  }

  @Override
  public void learn(RowGroupCut cut, long actualSize) {
    double raw = 0;
    for (RowSlice slice : cut.slices()) {
      raw += rawSize(slice);
    }
    if (cut.keptWhole()) {
      keptRatio = (double) actualSize / raw;
    } else {
      mergedRatio.learn(raw, actualSize);
    }
  }

  @Override
  public void learnLoad(RowGroupCut cut, double load) {
    if (load > 1) {
      mergedRowLimit = Math.max(1, (long) (0.9 * (double) cut.rowCount() / load));
    } else if (load < 0.25 && cut.slices().size() > 1) {
      mergedRowLimit = Long.MAX_VALUE;
    }
  }

  @Override
  public void limitNextRows(long rows) {
    rowLimit = Math.max(1, rows);
  }

  @Override
  public void takeBack(List<RowGroupCut> cuts) {
    for (int i = cuts.size() - 1; i >= 0; i--) {
      List<RowSlice> cut = cuts.get(i).slices();
      for (int j = cut.size() - 1; j >= 0; j--) {
        RowSlice slice = cut.get(j);
        bytesQueued += rawSize(slice);
        boolean wasSplit = !slice.endsRowGroup();
        slices.addFirst(
            wasSplit
                ? slice.withRange(slice.rows().first(), slices.removeFirst().rows().end())
                : slice);
      }
    }
  }

  @Override
  public void close() throws IOException {
    for (RowSlice slice : slices) {
      slice.group().close();
    }
  }
}
