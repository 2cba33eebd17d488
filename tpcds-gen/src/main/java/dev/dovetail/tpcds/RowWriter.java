package dev.dovetail.tpcds;

import java.util.Arrays;
import java.util.List;
import org.apache.iceberg.parquet.ParquetValueWriter;
import org.apache.iceberg.parquet.TripleWriter;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** Hands rows to Iceberg's Parquet writer without boxing their values. */
final class RowWriter implements ParquetValueWriter<RowWriter.Row> {
  record Row(Rows rows, int index) {}

  private final List<ColumnDescriptor> columns;
  private final int[] sources;
  private final boolean[] longs;
  private final ColumnWriter[] writers;

  RowWriter(MessageType type) {
    columns = type.getColumns();
    sources = new int[columns.size()];
    longs = new boolean[columns.size()];
    writers = new ColumnWriter[columns.size()];
    for (int i = 0; i < sources.length; i++) {
      sources[i] = StoreSales.position(type.getFieldName(i));
      longs[i] =
          columns.get(i).getPrimitiveType().getPrimitiveTypeName() == PrimitiveTypeName.INT64;
    }
  }

  @Override
  public void write(int repetitionLevel, Row row) {
    for (int i = 0; i < writers.length; i++) {
      int value = row.rows().get(row.index(), sources[i]);
      if (value == Rows.NULL) {
        writers[i].writeNull(0, 0);
      } else if (longs[i]) {
        writers[i].write((long) value, 0, 1);
      } else {
        writers[i].write(value, 0, 1);
      }
    }
  }

  /** Only the writer of an enclosing field would ask, and a row has none. */
  @Override
  public List<TripleWriter<?>> columns() {
    return List.of();
  }

  @Override
  public void setColumnStore(ColumnWriteStore store) {
    Arrays.setAll(writers, i -> store.getColumnWriter(columns.get(i)));
  }
}
