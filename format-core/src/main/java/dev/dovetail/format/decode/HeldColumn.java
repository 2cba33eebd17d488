package dev.dovetail.format.decode;

import dev.dovetail.format.read.PageReader;
import dev.dovetail.format.read.RowRangeReader.BatchHandler;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.spi.Piece;
import dev.dovetail.format.values.Batch;
import dev.dovetail.format.values.Dictionary;
import dev.dovetail.format.values.Values;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Many rows of one column, decoded into memory so that they can be given out in any order. One
 * thread at a time adds rows; after that, any number may read them.
 */
public final class HeldColumn {
  /** The entry of a level without a value. */
  public static final int NULL = -1;

  private static final int ROWS_PER_BATCH = 4096;
  private static final int BYTES_PER_BATCH = 1 << 20;

  /** Rows, their levels, and the bytes of their values if those vary in length. */
  public record Size(long rows, long levels, long valueBytes) {}

  private final Column column;
  private final HeldLevels levels;
  private final HeldValues values;
  private final boolean keepsDictionary;
  private final boolean isPlaced;

  /**
   * Makes room for what is expected, and grows if more comes.
   *
   * @param keepsDictionary whether the inputs' dictionaries must be handed on whole
   * @param placeOfRow the number by which each row goes, in the order of their addition; null to
   *     count them. Only for a column outside any list or map
   */
  public HeldColumn(
      Column column, Size expected, boolean keepsDictionary, int @Nullable [] placeOfRow) {
    if (placeOfRow != null && column.isRepeated()) {
      throw new IllegalArgumentException("the rows of '" + column + "' cannot be given places");
    }
    this.column = column;
    this.keepsDictionary = keepsDictionary;
    this.isPlaced = placeOfRow != null;
    this.levels = new HeldLevels(column, expected, placeOfRow);
    this.values = new HeldValues(column, expected, keepsDictionary);
  }

  /** About the memory that rows take. */
  public static long memoryFor(Column column, Size size) {
    return HeldLevels.memoryFor(column, size) + HeldValues.memoryFor(column, size);
  }

  /** Whether its rows go by the places that they were given. */
  public boolean isPlaced() {
    return isPlaced;
  }

  public Column column() {
    return column;
  }

  /** Appends the rows of a piece. */
  public void add(Piece piece, PageReader reader) throws IOException {
    long end = levels.rowCount() + piece.rowCount();
    new PieceDecoder(column, reader)
        .decode(
            piece,
            batch -> {
              if (levels.rowCount() + (long) batch.rowsIn(0, batch.levelCount()) > end) {
                throw lacksRows(piece);
              }
              values.add(batch, levels.add(batch), levels.placesInUse());
            });
    if (levels.rowCount() != end) {
      throw lacksRows(piece);
    }
  }

  /** Frees the buffers that adding needs, which for many columns would add up. */
  public void trim() {
    levels.trim();
    values.trim();
  }

  private static IOException lacksRows(Piece piece) {
    return Objects.requireNonNull(piece.levelSource()).chunk().lacksRows();
  }

  public boolean hasNulls() {
    return levels.hasNulls();
  }

  /** May repeat a value, and may hold values that no row has. */
  public Values entries() {
    return values.entries();
  }

  /** For a column outside any list or map: a row's place in {@link #entries}, or {@link #NULL}. */
  public int entryOf(int row) {
    return levels.hasValue(row) ? values.entryOf(row) : NULL;
  }

  /** About how many levels some of the rows have. */
  public long expectedLevels(int rows) {
    return (long) Math.ceil((double) levels.levelCount() * rows / Math.max(1, levels.rowCount()));
  }

  /** Where to stop in a list of rows so that their values take at most {@code bytes}. */
  public int endWithin(int[] rows, int from, int to, long bytes) {
    if ((long) values.longest() * levels.levelCount() <= bytes) {
      return to;
    }
    long left = bytes;
    for (int i = from; i < to; i++) {
      for (int level = levels.start(rows[i]); level < levels.start(rows[i] + 1); level++) {
        left -= levels.hasValue(level) ? entries().length(values.entryOf(level)) : 0;
      }
      if (left < 0) {
        return Math.max(i, from + 1);
      }
    }
    return to;
  }

  /** Hands over the rows that a stretch of {@code rows} names, in that order. */
  public void gather(int[] rows, int from, int to, BatchHandler out) throws IOException {
    long expected = expectedLevels(to - from);
    // The writer translates a dictionary once, which pays unless few of its entries are used.
    boolean asIds =
        keepsDictionary
            || (values.hasIds()
                && (entries().size() <= expected || values.longest() > BYTES_PER_BATCH / 64));
    Dictionary dictionary = new Dictionary(entries(), expected);
    long rowBytes = expectedLevels(1) * (asIds ? Integer.BYTES : Math.max(1, values.longest()));
    int step = (int) Math.max(1, Math.min(ROWS_PER_BATCH, BYTES_PER_BATCH / Math.max(1, rowBytes)));
    Batch batch = new Batch();
    for (int at = from; at < to; at += step) {
      levels.gather(rows, at, Math.min(to, at + step), batch.reset(column));
      values.toEntries(batch.ids(), batch.valueCount());
      if (asIds) {
        batch.setDictionary(dictionary);
      } else {
        batch.values().gather(entries(), batch.ids(), 0, batch.valueCount());
      }
      out.take(batch);
    }
  }
}
