package dev.dovetail.iceberg.internal.commit;

import dev.dovetail.iceberg.internal.table.WritableTables;
import org.apache.iceberg.BaseOverwriteFiles;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.DataFileSet;

/**
 * An overwrite whose files can keep an earlier data sequence number, as those of a rewrite do.
 * Equality deletes that arrive meanwhile then apply to them. Iceberg's own overwrite has to fail on
 * such deletes, so under a steady upsert writer it would never commit.
 */
final class SequencedOverwrite extends BaseOverwriteFiles {
  private final DataFileSet replaced = DataFileSet.create();
  private final long startId;

  SequencedOverwrite(Table table, long startSnapshotId) {
    super(table.name(), WritableTables.operations(table));
    startId = startSnapshotId;
    failMissingDeletePaths();
    if (table instanceof BaseTable reporting) {
      reportWith(reporting.reporter());
    }
  }

  void dataSequenceNumber(long number) {
    setNewDataFilesDataSequenceNumber(number);
  }

  @Override
  public OverwriteFiles deleteFile(DataFile file) {
    replaced.add(file);
    return super.deleteFile(file);
  }

  @Override
  protected void validate(TableMetadata base, Snapshot parent) {
    validateNoNewDeletesForDataFiles(base, startId, replaced, parent);
  }
}
