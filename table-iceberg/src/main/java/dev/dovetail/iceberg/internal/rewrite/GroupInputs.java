package dev.dovetail.iceberg.internal.rewrite;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.GroupEstimate;
import dev.dovetail.engine.InputPolicy;
import dev.dovetail.engine.RewriteEngine;
import dev.dovetail.engine.WriteOptions;
import dev.dovetail.format.io.SourceFile;
import dev.dovetail.iceberg.internal.deletes.GroupDeletes;
import dev.dovetail.iceberg.internal.plan.TableShape;
import dev.dovetail.iceberg.internal.read.ConversionEstimate;
import dev.dovetail.iceberg.internal.read.DataFileOpener;
import dev.dovetail.iceberg.internal.read.KeyFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/** A group's data files as the engine reads them: found on the store, less their deleted rows. */
final class GroupInputs {
  private final KeyFiles files;
  private final Map<String, FileScanTask> tasksByName = new HashMap<>();
  private final GroupDeletes deletes;
  private final InputPolicy policy;

  /** Reads the delete files that data files share. */
  GroupInputs(
      Table table,
      TableShape shape,
      List<FileScanTask> tasks,
      DataFileOpener opener,
      RewriteEngine engine,
      @Nullable ColumnNulling nulling)
      throws IOException {
    files = new KeyFiles(table.io(), tasks, opener);
    tasks.forEach(task -> tasksByName.put(files.source(task.file()).name(), task));
    deletes = GroupDeletes.load(table, tasks, files, engine);
    policy = new TablePolicy(shape, tasksByName, opener, deletes, nulling);
  }

  InputPolicy policy() {
    return policy;
  }

  List<SourceFile> sources(List<FileScanTask> tasks) {
    return tasks.stream().map(task -> files.source(task.file())).toList();
  }

  List<FileScanTask> tasks(List<SourceFile> sources) {
    return sources.stream()
        .map(source -> Objects.requireNonNull(tasksByName.get(source.name())))
        .toList();
  }

  /** The same result, with each skipped file called what its manifest entry calls it. */
  CompactionResult withLocations(CompactionResult result) {
    List<CompactionResult.Skipped> skipped = new ArrayList<>();
    for (CompactionResult.Skipped file : result.skipped()) {
      FileScanTask task = Objects.requireNonNull(tasksByName.get(file.file()));
      skipped.add(new CompactionResult.Skipped(task.file().location(), file.reason()));
    }
    return result.withSkipped(skipped);
  }

  /** Counts in the files that the dry run did not convert. */
  GroupEstimate complete(GroupEstimate estimate, WriteOptions options) {
    return ConversionEstimate.complete(estimate, tasksByName, options);
  }

  /** Iceberg only checks that a rewrite adds no rows: one that loses some would commit. */
  void requireSameRowCount(List<DataFile> replaced, List<DataFile> added) throws IOException {
    requireRowCount(replaced, added.stream().mapToLong(DataFile::recordCount).sum());
  }

  void requireRowCount(List<DataFile> replaced, long written) throws IOException {
    long live = deletes.liveRows(replaced);
    if (written != live) {
      throw new IOException(
          "the files that replace "
              + replaced.get(0).location()
              + " and its group hold "
              + written
              + " rows instead of "
              + live);
    }
  }
}
