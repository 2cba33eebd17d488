package dev.dovetail.iceberg.internal.deletes;

import dev.dovetail.format.decode.FlatColumn;
import dev.dovetail.format.io.LittleEndian;
import dev.dovetail.format.values.RowSet;
import dev.dovetail.format.values.Values;
import dev.dovetail.iceberg.internal.read.KeyFiles;
import dev.dovetail.iceberg.internal.schema.ColumnResolver;
import dev.dovetail.iceberg.internal.store.StoreCall;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.BaseDeleteLoader;
import org.apache.iceberg.io.DeleteSchemaUtil;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.ContentFileUtil;

/** Reads position delete files and deletion vectors. */
final class PositionDeletes {
  private final FileIO io;
  private final KeyFiles files;
  private final ColumnResolver pathAndPosition;

  PositionDeletes(Table table, KeyFiles files) {
    this.io = table.io();
    this.files = files;
    this.pathAndPosition = new ColumnResolver(table, DeleteSchemaUtil.pathPosSchema());
  }

  /** The rows that one delete file takes from each of some data files, by their locations. */
  Map<String, RowSet> read(DeleteFile deletes, List<DataFile> dataFiles) throws IOException {
    Map<String, Target> targets = new HashMap<>();
    dataFiles.forEach(file -> targets.put(file.location(), new Target(file.recordCount())));
    if (ContentFileUtil.isDV(deletes)) {
      for (Map.Entry<String, Target> target : targets.entrySet()) {
        readVector(deletes, target.getKey(), target.getValue());
      }
    } else {
      files
          .open(deletes, pathAndPosition)
          .scan((firstRow, columns) -> collect(columns.get(0), columns.get(1), targets));
    }
    Map<String, RowSet> rows = new HashMap<>();
    targets.forEach((location, target) -> rows.put(location, target.rows.build()));
    return rows;
  }

  private void readVector(DeleteFile vector, String location, Target target) throws IOException {
    StoreCall.on(
        vector.location(),
        () ->
            new BaseDeleteLoader(io::newInputFile)
                .loadPositionDeletes(List.of(vector), location)
                .forEach(target::delete));
  }

  private static void collect(FlatColumn paths, FlatColumn positions, Map<String, Target> targets) {
    Values names = paths.entries();
    int current = FlatColumn.NULL;
    Target target = null;
    for (int row = 0; row < paths.rowCount(); row++) {
      int path = paths.entryOfRow()[row];
      // Rows are sorted by path, so a look-up is seldom needed.
      if (path != current) {
        current = path;
        target =
            targets.get(
                new String(
                    names.array(), names.offset(path), names.length(path), StandardCharsets.UTF_8));
      }
      if (target != null) {
        Values numbers = positions.entries();
        target.delete(
            LittleEndian.getLong(numbers.array(), numbers.offset(positions.entryOfRow()[row])));
      }
    }
  }

  private static final class Target {
    final RowSet.Builder rows = RowSet.builder();
    final long rowCount;

    Target(long rowCount) {
      this.rowCount = rowCount;
    }

    /** To readers, a position outside the file deletes nothing. */
    void delete(long position) {
      if (position >= 0 && position < rowCount) {
        rows.add(position);
      }
    }
  }
}
