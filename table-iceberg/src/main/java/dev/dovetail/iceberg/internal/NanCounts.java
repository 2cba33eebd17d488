package dev.dovetail.iceberg.internal;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/**
 * Which float columns of which files hold no NaN, by the manifests. Parquet footers seldom say, so
 * without this the engine would decode those columns to count.
 */
public final class NanCounts {
  private final Map<String, Map<Integer, Long>> byFile = new HashMap<>();

  private NanCounts() {}

  /** The planner's scan drops column metrics, so a table with floats takes a second one. */
  public static NanCounts read(Table table, Snapshot snapshot) throws IOException {
    List<String> floats = new ArrayList<>();
    for (Types.NestedField field : TypeUtil.indexById(table.schema().asStruct()).values()) {
      if (field.type().typeId() == Type.TypeID.FLOAT
          || field.type().typeId() == Type.TypeID.DOUBLE) {
        floats.add(table.schema().findColumnName(field.fieldId()));
      }
    }
    NanCounts counts = new NanCounts();
    if (!floats.isEmpty()) {
      try (CloseableIterable<FileScanTask> tasks =
          table
              .newScan()
              .includeColumnStats(floats)
              .useSnapshot(snapshot.snapshotId())
              .planFiles()) {
        for (FileScanTask task : tasks) {
          if (task.file().nanValueCounts() != null) {
            counts.byFile.put(task.file().location(), task.file().nanValueCounts());
          }
        }
      }
    }
    return counts;
  }

  boolean hasNone(DataFile file, int fieldId) {
    return Objects.equals(byFile.getOrDefault(file.location(), Map.of()).get(fieldId), 0L);
  }
}
