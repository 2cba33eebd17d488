package dev.dovetail.format.read;

import dev.dovetail.format.InvalidParquetException;
import dev.dovetail.format.values.Batch;
import java.io.IOException;
import java.util.Arrays;

/** Goes through the pages that hold some rows of a chunk. */
public final class RowRangeReader {
  /** Gets the first look at each page that lies wholly inside the rows. */
  public interface PageHandler {
    /** Returns false to have the page decoded. */
    boolean take(StoredPage page) throws IOException;
  }

  /** Gets the decoded rows of the other pages. It may change the batch, but not keep it. */
  public interface BatchHandler {
    void take(Batch batch) throws IOException;
  }

  private final PageReader reader;
  private final InputChunk chunk;

  public RowRangeReader(PageReader reader, InputChunk chunk) {
    this.reader = reader;
    this.chunk = chunk;
  }

  public void read(long firstRow, long rowCount, PageHandler pages, BatchHandler batches)
      throws IOException {
    if (rowCount == chunk.rowCount()) {
      for (StoredPage page : chunk.pages()) {
        if (!pages.take(page)) {
          batches.take(decode(page));
        }
      }
    } else {
      readPart(firstRow, firstRow + rowCount, pages, batches);
    }
  }

  private void readPart(long first, long end, PageHandler pages, BatchHandler batches)
      throws IOException {
    int[] rowStarts = chunk.rowStarts(reader);
    if (Arrays.stream(rowStarts).asLongStream().sum() != chunk.rowCount()) {
      throw chunk.named(
          new InvalidParquetException(
              "its pages do not hold the " + chunk.rowCount() + " rows that the footer says"));
    }
    long row = 0;
    for (int i = 0; i < rowStarts.length && row <= end; row += rowStarts[i++]) {
      StoredPage page = chunk.pages().get(i);
      boolean aligned = page.rowCount() != StoredPage.UNKNOWN_ROWS;
      long next = row + rowStarts[i];
      if (next <= first) {
        if (chunk.layout().pageFault() != null) {
          // The wanted pages may depend on this one.
          decode(page);
        }
      } else if (!aligned || (row < end && !(row >= first && next <= end && pages.take(page)))) {
        Batch batch = decode(page);
        batch.retain(
            row > first ? 0 : batch.skipRows(0, first - row), batch.skipRows(0, end - row));
        batches.take(batch);
      }
    }
  }

  private Batch decode(StoredPage page) throws IOException {
    return reader.decode(chunk, page, reader.open(chunk, page));
  }
}
