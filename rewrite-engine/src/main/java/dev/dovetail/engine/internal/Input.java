package dev.dovetail.engine.internal;

import dev.dovetail.engine.Admission;
import dev.dovetail.engine.ColumnSource;
import dev.dovetail.engine.OutputShape;
import dev.dovetail.format.meta.RowGroup;
import dev.dovetail.format.read.ParquetFile;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.schema.PhysicalType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** A file that the policy has admitted. */
final class Input {
  /**
   * What inputs must agree on to share outputs.
   *
   * @param parquetMrPrefix whether they have INT96 timestamps that readers treat as parquet-mr's
   */
  record Kind(OutputShape shape, boolean parquetMrPrefix) {}

  final ParquetFile file;
  final Admission.Rewrite admission;
  final Kind kind;

  /** Positions of the columns that are read. */
  final int[] columnsRead;

  Input(ParquetFile file, Admission.Rewrite admission) {
    this.file = file;
    this.admission = admission;
    List<Column> output = admission.shape().schema().columns();
    if (admission.columns().size() != output.size()) {
      throw new IllegalArgumentException("each output column needs one source");
    }
    BitSet read = new BitSet();
    boolean int96 = false;
    for (Column column : output) {
      int source = admission.columns().get(column.index()).columnRead();
      if (source >= 0) {
        read.set(source);
      }
      int96 |= column.type() == PhysicalType.INT96;
    }
    this.columnsRead = read.stream().toArray();
    this.kind = new Kind(admission.shape(), int96 && file.trust().hasParquetMrPrefix());
  }

  /** The rows that are not deleted. */
  long rowCount() {
    long stored = file.footer().rowCount();
    return stored - admission.deleted().count(0, stored);
  }

  /** A row group's sort keys as output columns, up to the first that is dropped. */
  List<RowGroup.SortingColumn> sortingColumns(RowGroup group) {
    List<RowGroup.SortingColumn> keys = new ArrayList<>();
    for (RowGroup.SortingColumn key : group.sortingColumns()) {
      int column = admission.columns().indexOf(new ColumnSource.Stored(key.column()));
      if (column < 0) {
        break;
      }
      keys.add(new RowGroup.SortingColumn(column, key.descending(), key.nullsFirst()));
    }
    return keys;
  }
}
