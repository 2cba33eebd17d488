package dev.dovetail.engine;

import dev.dovetail.format.decode.FlatColumn;
import dev.dovetail.format.read.InputChunk;
import dev.dovetail.format.read.InputRowGroup;
import dev.dovetail.format.read.PageReader;
import dev.dovetail.format.read.ParquetFile;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.values.RowSelection;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/**
 * Reads a few columns of an input as they would be written, to find which rows to delete, move or
 * change. The columns lie outside any list or map. It serves one thread.
 */
public final class ColumnScan implements AutoCloseable {
  /** Sees a stretch of rows. The columns are reused for the next. */
  public interface Visitor {
    void visit(long firstRow, List<FlatColumn> columns) throws IOException;
  }

  private static final int MOST_ROWS = 1 << 18;
  private static final long MOST_BYTES = 32 << 20;

  private final PageReader reader = new PageReader();

  /** Visits all rows of a file in order, deleted ones too. */
  public void read(
      ParquetFile file, List<Column> columns, List<ColumnSource> sources, Visitor visitor)
      throws IOException {
    List<FlatColumn> values = columns.stream().map(FlatColumn::new).toList();
    for (int i = 0; i < file.footer().rowGroups().size(); i++) {
      try (InputRowGroup group = file.rowGroup(i, Set.of())) {
        read(group, values, sources, visitor);
      } finally {
        reader.forgetInput();
      }
    }
  }

  private void read(
      InputRowGroup group, List<FlatColumn> values, List<ColumnSource> sources, Visitor visitor)
      throws IOException {
    long rowCount = group.metadata().rowCount();
    if (rowCount == 0) {
      return;
    }
    int[] stored =
        sources.stream().mapToInt(ColumnSource::columnRead).filter(at -> at >= 0).toArray();
    if (group.file().loadedBytes() == 0 && !group.file().file().isLocal()) {
      group.prefetchPages(stored);
      group.prefetchIndexes(stored, false);
    }
    long decoded = 1;
    for (int column : stored) {
      decoded += group.sharedChunk(column, reader).decodedSize();
    }
    long step = Math.min(MOST_ROWS, 1 + (long) ((double) rowCount * MOST_BYTES / decoded));
    for (long first = 0; first < rowCount; first += step) {
      RowSelection rows = RowSelection.range(first, Math.min(rowCount, first + step));
      for (int i = 0; i < values.size(); i++) {
        int column = sources.get(i).columnRead();
        InputChunk chunk = column < 0 ? null : group.sharedChunk(column, reader);
        values.get(i).clear();
        values.get(i).add(sources.get(i).piece(group, chunk, rows), reader);
      }
      visitor.visit(group.firstRow() + first, values);
    }
  }

  @Override
  public void close() {
    reader.close();
  }
}
