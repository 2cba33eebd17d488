package dev.dovetail.verify.internal;

import org.apache.parquet.hadoop.metadata.BlockMetaData;

/** A row group, and the position of its first row in its file. */
record StoredRowGroup(StoredFile file, BlockMetaData block, long firstRow) {
  long rows() {
    return block.getRowCount();
  }

  int chunks() {
    return block.getColumns().size();
  }

  /** One of its rows, for a message. */
  String place(long row) {
    return "row " + (firstRow + row) + " of " + file.name();
  }
}
