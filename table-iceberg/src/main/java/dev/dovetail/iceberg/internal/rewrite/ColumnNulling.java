package dev.dovetail.iceberg.internal.rewrite;

import dev.dovetail.engine.ColumnSource;
import dev.dovetail.format.read.ParquetFile;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.spi.Fill;
import dev.dovetail.format.values.RowSet;
import dev.dovetail.iceberg.internal.filter.FieldPresence;
import dev.dovetail.iceberg.internal.filter.RowMatcher;
import dev.dovetail.iceberg.internal.plan.FileEdit;
import dev.dovetail.iceberg.internal.plan.TableShape;
import dev.dovetail.iceberg.internal.schema.ColumnResolver;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.MetadataColumns;

/** Gives some fields of a file nulls, in the rows that match a filter. Many threads may call it. */
public final class ColumnNulling {
  private final Set<Integer> fieldIds;
  private final List<Column> columns;
  private final RowMatcher matcher;

  public ColumnNulling(TableShape shape, FileEdit.Expire edit) {
    fieldIds = edit.fieldIds();
    columns = shape.resolver().columns();
    matcher = new RowMatcher(shape.tableSchema(), shape.resolver(), edit.where());
  }

  /**
   * The number of matching rows, or 0 if none of them has a value to lose. A deleted row counts,
   * since its bytes are still in the file.
   */
  public long rowsToChange(ParquetFile file, List<ColumnSource> sources) throws IOException {
    // Most old files were expired before, which their footers show.
    if (!hasValues(file, sources, RowMatcher.all(Math.toIntExact(file.footer().rowCount())))) {
      return 0;
    }
    BitSet matches = matcher.rows(file, sources);
    return hasValues(file, sources, matches) ? matches.cardinality() : 0;
  }

  private boolean hasValues(ParquetFile file, List<ColumnSource> sources, BitSet rows)
      throws IOException {
    for (FieldPresence field : fields(file, sources)) {
      if (field.isInAnyOf(rows)) {
        return true;
      }
    }
    return false;
  }

  private List<FieldPresence> fields(ParquetFile file, List<ColumnSource> sources) {
    return fieldIds.stream()
        .flatMap(id -> FieldPresence.of(id, file, columns, sources).stream())
        .toList();
  }

  /** The sources of the file's columns after the change. */
  List<ColumnSource> apply(ParquetFile file, List<ColumnSource> sources) throws IOException {
    BitSet matches = matcher.rows(file, sources);
    boolean everyRow = matches.cardinality() == file.footer().rowCount();
    RowSet rows = RowSet.of(matches);
    List<ColumnSource> changed = new ArrayList<>(sources);
    for (Column column : columns) {
      ColumnSource source = sources.get(column.index());
      int depth = FieldPresence.depthOf(fieldIds, column);
      if (depth == 0 && everyRow) {
        changed.set(column.index(), new ColumnSource.Missing(Fill.Null.VALUE));
      } else if (depth >= 0) {
        changed.set(column.index(), new ColumnSource.Nulled(source, rows, depth));
      } else if (ColumnResolver.fieldId(column)
          == MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER.fieldId()) {
        // A null here takes the number of the commit, which is right for the rows that it changes.
        BitSet updated = new BitSet();
        for (FieldPresence field : fields(file, sources)) {
          updated.or(field.among(matches));
        }
        changed.set(column.index(), new ColumnSource.Nulled(source, RowSet.of(updated), 0));
      }
    }
    return changed;
  }
}
