package dev.dovetail.iceberg.internal.deletes;

import dev.dovetail.engine.RewriteEngine;
import dev.dovetail.format.values.RowSet;
import dev.dovetail.iceberg.internal.read.KeyFiles;
import dev.dovetail.iceberg.internal.schema.ColumnResolver;
import dev.dovetail.iceberg.internal.schema.SchemaHistory;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.ContentFileUtil;

/**
 * The deleted rows of a group's data files. Delete files that data files share are read once, at
 * the start. Those of a single data file are read when its rows are asked for.
 */
public final class GroupDeletes {
  private final PositionDeletes positions;
  private final Map<String, RowSet> fromSharedFiles = new HashMap<>();
  private final Map<String, List<DeleteFile>> ownFiles = new HashMap<>();
  private final Map<String, Long> counts = new ConcurrentHashMap<>();

  /** A delete file, and the data files of the group that it applies to. */
  private record Scope(DeleteFile deletes, List<DataFile> dataFiles) {}

  private GroupDeletes(PositionDeletes positions) {
    this.positions = positions;
  }

  /** Call it on the thread that drives the group, not on one of the engine's. */
  public static GroupDeletes load(
      Table table, List<FileScanTask> tasks, KeyFiles files, RewriteEngine engine)
      throws IOException {
    GroupDeletes all = new GroupDeletes(new PositionDeletes(table, files));
    Map<String, DeleteFile> equality = new LinkedHashMap<>();
    Map<String, Scope> shared = new LinkedHashMap<>();
    for (FileScanTask task : tasks) {
      for (DeleteFile file : task.deletes()) {
        if (file.content() == FileContent.EQUALITY_DELETES) {
          equality.putIfAbsent(file.location(), file);
        } else if (!shared.containsKey(file.location()) && ContentFileUtil.isFileScoped(file)) {
          all.ownFiles.computeIfAbsent(task.file().location(), key -> new ArrayList<>()).add(file);
        } else {
          shared
              .computeIfAbsent(file.location(), key -> new Scope(file, new ArrayList<>()))
              .dataFiles
              .add(task.file());
        }
      }
    }
    engine.readAhead(
        List.copyOf(shared.values()),
        scope -> files.source(scope.deletes),
        scope -> all.positions.read(scope.deletes, scope.dataFiles),
        (scope, rows) -> rows.forEach(all::add));
    for (Map.Entry<Set<Integer>, List<DeleteFile>> key : byKey(equality.values()).entrySet()) {
      Schema keyColumns = SchemaHistory.including(table, new Schema(), key.getKey());
      new EqualityDeletes(
              engine, files, new ColumnResolver(table, keyColumns), key.getValue(), all::add)
          .applyTo(tasks);
    }
    return all;
  }

  private static Map<Set<Integer>, List<DeleteFile>> byKey(Collection<DeleteFile> files) {
    return files.stream()
        .collect(Collectors.groupingBy(file -> new TreeSet<>(file.equalityFieldIds())));
  }

  private void add(String location, RowSet rows) {
    if (!rows.isEmpty()) {
      fromSharedFiles.merge(location, rows, RowSet::union);
    }
  }

  /** The positions of a file's deleted rows. Many threads may ask at once. */
  public RowSet of(DataFile file) throws IOException {
    RowSet rows = fromSharedFiles.getOrDefault(file.location(), RowSet.EMPTY);
    for (DeleteFile own : ownFiles.getOrDefault(file.location(), List.of())) {
      rows =
          rows.union(
              Objects.requireNonNull(positions.read(own, List.of(file)).get(file.location())));
    }
    counts.put(file.location(), rows.count());
    return rows;
  }

  /** The rows of some files that are not deleted, going by their manifest entries. */
  public long liveRows(List<DataFile> files) throws IOException {
    long rows = 0;
    for (DataFile file : files) {
      Long deleted = counts.get(file.location());
      rows += file.recordCount() - (deleted != null ? deleted : of(file).count());
    }
    return rows;
  }
}
