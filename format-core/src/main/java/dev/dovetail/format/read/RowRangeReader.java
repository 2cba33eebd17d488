package dev.dovetail.format.read;

import dev.dovetail.format.values.Batch;
import dev.dovetail.format.values.RowSelection;
import java.io.IOException;
import java.util.Arrays;

/** Goes through the pages that hold some rows of a chunk. */
public final class RowRangeReader {
  /** Gets the first look at each page whose rows are all wanted. */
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

  public void read(RowSelection rows, PageHandler pages, BatchHandler batches) throws IOException {
    if (rows.count() == chunk.rowCount()) {
      for (StoredPage page : chunk.pages()) {
        if (!pages.take(page)) {
          batches.take(decode(page));
        }
      }
    } else {
      readPart(rows, pages, batches);
    }
  }

  private void readPart(RowSelection rows, PageHandler pages, BatchHandler batches)
      throws IOException {
    int[] rowStarts = chunk.rowStarts(reader);
    if (Arrays.stream(rowStarts).asLongStream().sum() != chunk.rowCount()) {
      throw chunk.lacksRows();
    }
    long row = 0;
    for (int i = 0; i < rowStarts.length && row <= rows.end(); row += rowStarts[i++]) {
      StoredPage page = chunk.pages().get(i);
      boolean aligned = page.rowCount() != StoredPage.UNKNOWN_ROWS;
      long next = row + rowStarts[i];
      if (rows.nextWanted(aligned ? row : row - 1) >= Math.min(next, rows.end())) {
        if (chunk.layout().pageFault() != null) {
          // The wanted pages may depend on this one.
          decode(page);
        }
      } else if (!aligned || !rows.containsAll(row, next) || !pages.take(page)) {
        Batch batch = decode(page);
        batch.retain(rows, row);
        if (batch.levelCount() > 0) {
          batches.take(batch);
        }
      }
    }
  }

  private Batch decode(StoredPage page) throws IOException {
    return reader.decode(chunk, page, reader.open(chunk, page));
  }
}
