package dev.dovetail.bench.data;

import dev.dovetail.bench.peer.DuckDb;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.encryption.EncryptedOutputFile;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.types.Types;

/** Commits data files to a new table, with deletes that Iceberg's own writers write. */
public final class TableHistory {
  private final Table table;
  private final List<Path> paths;
  private final List<DataFile> files;
  private final DuckDb db;

  /** The paths are those of the files. */
  public TableHistory(Table table, List<Path> paths, List<DataFile> files, DuckDb db) {
    this.table = table;
    this.paths = paths;
    this.files = files;
    this.db = db;
  }

  public void commit(Deletes deletes) throws IOException, SQLException {
    if (deletes == Deletes.UPSERT) {
      commitUpserts();
      return;
    }
    AppendFiles append = table.newFastAppend();
    files.forEach(append::appendFile);
    append.commit();
    if (deletes != Deletes.NONE) {
      commitPositions(deletes);
    }
  }

  private void commitPositions(Deletes deletes) throws IOException, SQLException {
    RowDelta delta = table.newRowDelta();
    String query = "SELECT file_index, file_row_number" + deletes.deletedRows(paths);
    for (Map.Entry<Integer, List<long[]>> rows : byFirstColumn(query).entrySet()) {
      PositionDeleteWriter<Record> writer =
          new GenericFileWriterFactory.Builder(table)
              .build()
              .newPositionDeleteWriter(newFile(), table.spec(), null);
      try (writer) {
        for (long[] row : rows.getValue()) {
          writer.write(
              PositionDelete.<Record>create().set(files.get(rows.getKey()).location(), row[1]));
        }
      }
      delta.addDeletes(writer.toDeleteFile());
    }
    delta.commit();
  }

  private void commitUpserts() throws IOException, SQLException {
    String key = ", ss_item_sk, ss_ticket_number";
    String query =
        "SELECT file_index"
            + key
            + " FROM "
            + DuckDb.rowsOf(paths)
            + " UNION ALL SELECT "
            + Deletes.forFiles(Deletes.DELETING_COMMIT, paths)
            + key
            + Deletes.UPSERT.deletedRows(paths);
    Transaction commits = table.newTransaction();
    for (Map.Entry<Integer, List<long[]>> keys : byFirstColumn(query).entrySet()) {
      commits
          .newRowDelta()
          .addRows(files.get(keys.getKey()))
          .addDeletes(writeKeys(keys.getValue()))
          .commit();
    }
    commits.commitTransaction();
  }

  private DeleteFile writeKeys(List<long[]> keys) throws IOException {
    Schema key = table.schema().select("ss_item_sk", "ss_ticket_number");
    EqualityDeleteWriter<Record> writer =
        new GenericFileWriterFactory.Builder(table)
            .equalityFieldIds(key.columns().stream().mapToInt(Types.NestedField::fieldId).toArray())
            .equalityDeleteRowSchema(key)
            .build()
            .newEqualityDeleteWriter(newFile(), table.spec(), null);
    try (writer) {
      Record record = GenericRecord.create(key);
      for (long[] row : keys) {
        record.set(0, (int) row[1]);
        record.set(1, row[2]);
        writer.write(record);
      }
    }
    return writer.toDeleteFile();
  }

  private Map<Integer, List<long[]>> byFirstColumn(String query) throws SQLException {
    return db.numbers(query + " ORDER BY ALL").stream()
        .collect(Collectors.groupingBy(row -> (int) row[0], TreeMap::new, Collectors.toList()));
  }

  private EncryptedOutputFile newFile() {
    return OutputFileFactory.builderFor(table, 0, 0).build().newOutputFile();
  }
}
