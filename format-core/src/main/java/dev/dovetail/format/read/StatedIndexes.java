package dev.dovetail.format.read;

import dev.dovetail.format.InvalidParquetException;
import dev.dovetail.format.internal.thrift.PageIndexes;
import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.io.ByteRange;
import dev.dovetail.format.io.Bytes;
import dev.dovetail.format.meta.Bounds;
import dev.dovetail.format.meta.PageLocation;
import dev.dovetail.format.meta.Statistics;
import java.io.IOException;
import java.util.List;

/**
 * A chunk's indexes as its writer states them, which is how a query's reader takes them. No page is
 * read, and nothing is checked against the pages.
 */
public final class StatedIndexes {
  private final InputChunk chunk;
  private final ByteBuilder scratch = new ByteBuilder();

  public StatedIndexes(InputRowGroup group, int column) {
    chunk = group.estimateChunk(column);
  }

  /** The data pages; empty without an offset index. */
  public List<PageLocation> pages() throws IOException {
    ByteRange index = chunk.metadata().location().offsetIndex();
    try {
      List<PageLocation> pages =
          index == null ? List.of() : PageIndexes.readOffsetIndex(read(index));
      long row = 0;
      for (PageLocation page : pages) {
        if (page.firstRow() < row || page.firstRow() > chunk.rowCount()) {
          throw new InvalidParquetException("its offset index has rows out of order");
        }
        row = page.firstRow();
      }
      return pages;
    } catch (InvalidParquetException e) {
      throw chunk.named(e);
    }
  }

  /** One entry for each data page; empty without a column index. */
  public List<Statistics> pageStatistics() throws IOException {
    ByteRange index = chunk.metadata().location().columnIndex();
    try {
      return index == null
          ? List.of()
          : PageIndexes.readColumnIndex(read(index), Bounds.Exactness.UNSTATED);
    } catch (InvalidParquetException e) {
      throw chunk.named(e);
    }
  }

  private Bytes read(ByteRange range) throws IOException {
    return chunk.source().read(range.offset(), (int) range.length(), scratch);
  }
}
