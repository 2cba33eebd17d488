package dev.dovetail.format.meta;

import java.util.List;

/** A row group's entry in the footer, with one chunk for each column of the schema. */
public record RowGroup(
    long rowCount, List<ChunkMetadata> chunks, List<SortingColumn> sortingColumns) {

  /** One key of the order of a row group's rows. The column is a position among the leaves. */
  public record SortingColumn(int column, boolean descending, boolean nullsFirst) {}

  /** Where the first page starts, which is the row group's split offset. */
  public long offset() {
    return chunks.isEmpty() ? 0 : chunks.get(0).location().pages().offset();
  }

  public long storedSize() {
    long bytes = 0;
    for (ChunkMetadata chunk : chunks) {
      bytes += chunk.storedSize();
    }
    return bytes;
  }
}
