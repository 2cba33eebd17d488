package dev.dovetail.format.values;

/** The rows of a row group that are wanted: a range of positions, less the deleted ones. */
public final class RowSelection {
  private final long first;
  private final long end;
  private final RowSet deleted;
  private final long count;

  private RowSelection(long first, long end, RowSet deleted) {
    this.first = first;
    this.end = end;
    this.deleted = deleted;
    this.count = end - first - deleted.count(first, end);
  }

  public static RowSelection range(long first, long end) {
    return new RowSelection(first, end, RowSet.EMPTY);
  }

  /** The positions from {@code first} up to {@code end} that are not in {@code deleted}. */
  public static RowSelection range(long first, long end, RowSet deleted) {
    return new RowSelection(first, end, deleted);
  }

  /** Where the range starts. That row may be deleted. */
  public long first() {
    return first;
  }

  public long end() {
    return end;
  }

  public long count() {
    return count;
  }

  /** Whether some row inside the range is left out. */
  public boolean hasGaps() {
    return count < end - first;
  }

  public boolean contains(long row) {
    return row >= first && row < end && !deleted.contains(row);
  }

  public boolean containsAll(long from, long to) {
    return from >= first && to <= end && deleted.count(from, to) == 0;
  }

  /** The first wanted row at or after a position, or {@link #end}. */
  public long nextWanted(long from) {
    return Math.min(end, deleted.nextAbsent(Math.max(from, first)));
  }

  /** Where the run of wanted rows that starts at a position ends. */
  public long endOfRun(long start) {
    return Math.min(end, deleted.nextMember(start));
  }

  /** Whether that many wanted rows lie side by side somewhere. */
  public boolean hasRunOf(long rows) {
    for (long start = nextWanted(first); start < end; ) {
      long stop = endOfRun(start);
      if (stop - start >= rows) {
        return true;
      }
      start = nextWanted(stop);
    }
    return false;
  }

  /** The first {@code rows} wanted rows. */
  public RowSelection head(long rows) {
    long left = rows;
    for (long start = nextWanted(first); start < end; ) {
      long stop = endOfRun(start);
      if (stop - start > left) {
        return new RowSelection(first, start + left, deleted);
      }
      left -= stop - start;
      start = nextWanted(stop);
    }
    return this;
  }

  /** The same deleted rows, in another range. */
  public RowSelection withRange(long newFirst, long newEnd) {
    return new RowSelection(newFirst, newEnd, deleted);
  }

  /** Which of the wanted rows, counted among themselves, have a position in {@code positions}. */
  public RowSet indexesOf(RowSet positions) {
    RowSet.Builder indexes = RowSet.builder();
    long gaps = 0;
    long counted = first;
    for (long row = positions.nextMember(first); row < end; row = positions.nextMember(row + 1)) {
      gaps += deleted.count(counted, row);
      counted = row;
      if (!deleted.contains(row)) {
        indexes.add(row - first - gaps);
      }
    }
    return indexes.build();
  }
}
