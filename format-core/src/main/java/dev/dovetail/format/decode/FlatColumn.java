package dev.dovetail.format.decode;

import dev.dovetail.format.read.PageReader;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.spi.Piece;
import dev.dovetail.format.values.Batch;
import dev.dovetail.format.values.Dictionary;
import dev.dovetail.format.values.IntArrays;
import dev.dovetail.format.values.Values;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of a column outside any list or map, held as distinct or stored values and each row's
 * number among them. What depends on the value alone is worked out once for each entry.
 */
public final class FlatColumn {
  /** The entry of a row whose leaf, or a struct above it, is null. */
  public static final int NULL = -1;

  private final Column column;
  private final Values entries = new Values();
  private int[] entryOfRow = new int[0];
  private int rowCount;
  private @Nullable Dictionary dictionary;
  private int dictionaryStart;

  public FlatColumn(Column column) {
    if (column.isRepeated()) {
      throw new IllegalArgumentException("'" + column + "' lies in a list or map");
    }
    this.column = column;
    clear();
  }

  public Column column() {
    return column;
  }

  /** May repeat a value, and may hold values of rows that were not read. */
  public Values entries() {
    return entries;
  }

  /** Valid up to {@link #rowCount}, and until the next addition. */
  public int[] entryOfRow() {
    return entryOfRow;
  }

  public int rowCount() {
    return rowCount;
  }

  public void clear() {
    entries.reset(column.width());
    rowCount = 0;
    dictionary = null;
  }

  /** Appends the rows of a piece. */
  public void add(Piece piece, PageReader reader) throws IOException {
    long before = rowCount;
    new PieceDecoder(column, reader).decode(piece, this::add);
    if (rowCount - before != piece.rowCount()) {
      throw Objects.requireNonNull(piece.levelSource()).chunk().lacksRows();
    }
  }

  private void add(Batch batch) {
    int levels = batch.levelCount();
    int values = batch.valueCount();
    int[] out = IntArrays.grow(entryOfRow, Math.addExact(rowCount, levels));
    Dictionary source = batch.dictionary();
    if (source == null) {
      int start = entries.size();
      entries.addAll(batch.values(), 0, values);
      for (int i = 0; i < values; i++) {
        out[rowCount + i] = start + i;
      }
    } else {
      if (source != dictionary) {
        dictionary = source;
        dictionaryStart = entries.size();
        entries.addAll(source.entries(), 0, source.entries().size());
      }
      int[] ids = batch.ids();
      for (int i = 0; i < values; i++) {
        out[rowCount + i] = dictionaryStart + ids[i];
      }
    }
    // From the back, so that no entry is overwritten before it has moved.
    for (int level = levels - 1, value = values - 1; level > value; level--) {
      out[rowCount + level] = batch.hasValue(level) ? out[rowCount + value--] : NULL;
    }
    entryOfRow = out;
    rowCount += levels;
  }
}
