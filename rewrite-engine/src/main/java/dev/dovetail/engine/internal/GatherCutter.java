package dev.dovetail.engine.internal;

import java.util.List;
import java.util.Objects;

/**
 * Cuts sorted rows into row groups. It moves each cut a little, to where the keys change most, so
 * that files and row groups get tight bounds.
 */
final class GatherCutter implements Cutter {
  /** How far a row group may miss its size for that. */
  private static final double LEEWAY = 0.2;

  /** The same for a file, which should stay inside the sizes that later runs leave alone. */
  private static final double FILE_UNDER = 0.15;

  private static final double FILE_OVER = 0.3;

  /** The share of a file or row group that is added to the last rather than left on its own. */
  private static final double REMAINDER = 0.1;

  private final SortedRows rows;
  private final int end;
  private final long rowsAfter;
  private final FileSizes sizes;
  private final SizeRatio ratio;
  private int position;
  private long rowLimit = Long.MAX_VALUE;

  /**
   * Cuts the rows from one position up to another.
   *
   * @param rowsAfter how many will follow from a later batch. If any do, rows that make no full row
   *     group are left for that batch, unless they are all that this one has
   */
  GatherCutter(
      SortedRows rows, int from, int end, long rowsAfter, FileSizes sizes, SizeRatio ratio) {
    this.rows = rows;
    this.position = from;
    this.end = end;
    this.rowsAfter = rowsAfter;
    this.sizes = sizes;
    this.ratio = ratio;
  }

  /** The first row that has not been cut. */
  int position() {
    return position;
  }

  @Override
  public boolean hasNext() {
    return position < end
        && (rowsAfter == 0
            || position == 0
            || end - position > (1 + FILE_OVER) * rowsIn(sizes.usualRowGroup()));
  }

  private double rowsIn(long bytes) {
    return (double) bytes / (rows.storedBytesPerRow() * ratio.value());
  }

  @Override
  public RowGroupCut next(long fileSize, long memory) {
    double allowed = Math.min((double) rowLimit, rowsIn(memory));
    int most = rows.endOfReadable(position, at(allowed, end));
    double left = (double) (end - position + rowsAfter);
    double target = rowsIn(sizes.target());
    double room = rowsIn(sizes.room(fileSize));
    boolean isLastFile = left <= room + REMAINDER * target;
    double ofFile = isLastFile ? left : room;
    if (!isLastFile && room < end - position) {
      double least = Math.max(room / 2, room - FILE_UNDER * target);
      ofFile = bestCut(least, room, room + FILE_OVER * target, end) - position;
    }
    double rowGroups = Math.ceil(ofFile / rowsIn(sizes.rowGroup()) - REMAINDER);
    boolean endsFile = rowGroups <= 1 && ofFile <= most - position;
    double wanted = Math.min(ofFile / Math.max(1, rowGroups), most - position);
    int stop =
        endsFile
            ? at(ofFile, end)
            : bestCut((1 - LEEWAY) * wanted, wanted, (1 + LEEWAY) * wanted, most);
    Gather gather = new Gather(rows, position, stop, endsFile && !isLastFile);
    long size = (long) ((stop - position) / rowsIn(1));
    position = stop;
    rowLimit = Long.MAX_VALUE;
    return new RowGroupCut(List.of(), gather, false, size, size);
  }

  /** The position after a number of rows, of which there is at least one. */
  private int at(double rowCount, int limit) {
    return position + (int) Math.max(1, Math.min(limit - position, rowCount));
  }

  private int bestCut(double least, double wanted, double most, int limit) {
    int last = Math.min(limit, end - 1);
    return last <= position
        ? position + 1
        : rows.keys().bestCut(rows.order(), at(least, last), at(wanted, last), at(most, last));
  }

  @Override
  public void learn(RowGroupCut cut, long actualSize) {
    ratio.learn(rows.storedBytesPerRow() * (double) cut.rowCount(), actualSize);
  }

  @Override
  public void limitNextRows(long count) {
    rowLimit = count;
  }

  @Override
  public void takeBack(List<RowGroupCut> cuts) {
    position = Objects.requireNonNull(cuts.get(0).gather()).from();
  }
}
