package dev.dovetail.iceberg.internal.deletes;

import dev.dovetail.format.decode.FlatColumn;
import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.schema.ValueOrder;
import dev.dovetail.format.values.IntArrays;
import dev.dovetail.format.values.Values;
import java.util.List;

/** The values of some columns as one byte array a row, equal only if all the values are. */
final class RowKeys {
  private final Values keys = new Values();
  private final ByteBuilder key = new ByteBuilder();
  private int[] keyOfRow = new int[0];
  private int rowCount;

  /** Replaces the keys by those of these columns' rows. Null equals null, and NaN equals NaN. */
  RowKeys of(List<FlatColumn> columns) {
    keys.reset(0);
    rowCount = columns.get(0).rowCount();
    keyOfRow = IntArrays.grow(keyOfRow, rowCount);
    if (columns.size() == 1) {
      addEntries(columns.get(0));
    } else {
      for (int row = 0; row < rowCount; row++) {
        for (FlatColumn column : columns) {
          append(column, column.entryOfRow()[row]);
        }
        keyOfRow[row] = row;
        endKey();
      }
    }
    return this;
  }

  /** Rows that share a dictionary entry share a key. */
  private void addEntries(FlatColumn column) {
    for (int entry = FlatColumn.NULL; entry < column.entries().size(); entry++) {
      append(column, entry);
      endKey();
    }
    int[] entries = column.entryOfRow();
    for (int row = 0; row < rowCount; row++) {
      keyOfRow[row] = entries[row] - FlatColumn.NULL;
    }
  }

  private void append(FlatColumn column, int entry) {
    Values values = column.entries();
    ValueOrder order = column.column().order();
    if (entry == FlatColumn.NULL) {
      key.addByte(0);
    } else if (order.isFloating() && order.isNaN(order.key(values.array(), values.offset(entry)))) {
      key.addByte(1);
    } else {
      key.addByte(2);
      if (values.width() == 0) {
        key.addInt(values.length(entry));
      }
      key.add(values.array(), values.offset(entry), values.length(entry));
    }
  }

  private void endKey() {
    keys.add(key.array(), 0, key.size());
    key.clear();
  }

  Values keys() {
    return keys;
  }

  int keyOf(int row) {
    return keyOfRow[row];
  }

  int rowCount() {
    return rowCount;
  }
}
