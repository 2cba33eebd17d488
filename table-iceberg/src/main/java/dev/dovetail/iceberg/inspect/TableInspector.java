package dev.dovetail.iceberg.inspect;

import dev.dovetail.engine.WriteOptions;
import dev.dovetail.iceberg.internal.store.Requests;
import dev.dovetail.iceberg.internal.table.OwnScans;
import dev.dovetail.iceberg.internal.table.WriteProperties;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import org.apache.iceberg.BaseMetadataTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.DeleteFileSet;
import org.apache.iceberg.util.PartitionMap;

/** Goes through the manifests of a scan, and then through its footers. */
final class TableInspector {
  private final TableScan scan;
  private final Table table;
  private final PartitionMap<List<FileScanTask>> partitions;
  private final DeleteFileSet deletes = DeleteFileSet.create();

  TableInspector(TableScan scan) {
    this.scan = scan;
    this.table = scan.table();
    if (table instanceof BaseMetadataTable) {
      throw new IllegalArgumentException(
          table.name() + " is a metadata table; name the table itself");
    }
    this.partitions = PartitionMap.create(table.specs());
  }

  TableInspection inspect() throws IOException {
    List<DataFile> files = plan();
    WriteOptions write = new WriteProperties(table.properties()).fileOptions(null, same -> {});
    TableFooters footers = new TableFooters(table, write.rowGroupSize());
    footers.read(files);
    TableFindings findings = new TableFindings(table, write);
    findings.checkManifests(partitions.values(), danglingDeletes());
    findings.checkFooters(footers);
    return new TableInspection(
        TableUtil.formatVersion(table),
        scan.snapshot() == null ? null : scan.snapshot().snapshotId(),
        footers.finish(findings.findings()),
        partitions.values().stream()
            .map(tasks -> summary(tasks, findings))
            .sorted(
                Comparator.comparingInt(PartitionSummary::specId)
                    .thenComparing(PartitionSummary::partition))
            .toList(),
        deletes.stream()
            .collect(
                Collectors.groupingBy(DeleteSummary.Kind::of, TreeMap::new, Collectors.toList()))
            .entrySet()
            .stream()
            .map(kind -> DeleteSummary.of(kind.getKey(), kind.getValue()))
            .toList());
  }

  private List<DataFile> plan() throws IOException {
    List<DataFile> files = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks =
        OwnScans.mark(scan).planWith(Requests.pool()).planFiles()) {
      for (FileScanTask task : tasks) {
        files.add(task.file());
        deletes.addAll(task.deletes());
        partitions
            .computeIfAbsent(task.file().specId(), task.file().partition(), ArrayList::new)
            .add(task);
      }
    }
    return files;
  }

  /** Under a filter, a delete file may apply to data files that the scan left out. */
  private List<String> danglingDeletes() throws IOException {
    if (scan.snapshot() == null || scan.filter().op() != Expression.Operation.TRUE) {
      return List.of();
    }
    Queue<String> dangling = new ConcurrentLinkedQueue<>();
    Requests.forEach(
        scan.snapshot().deleteManifests(table.io()),
        manifest -> {
          try (ManifestReader<DeleteFile> entries =
              ManifestFiles.readDeleteManifest(manifest, table.io(), table.specs())) {
            for (DeleteFile entry : entries) {
              if (!deletes.contains(entry)) {
                dangling.add(entry.location());
              }
            }
          }
        });
    return List.copyOf(dangling);
  }

  private static PartitionSummary summary(List<FileScanTask> tasks, TableFindings findings) {
    FileScanTask first = tasks.get(0);
    return new PartitionSummary(
        first.file().specId(),
        first.spec().partitionToPath(first.file().partition()),
        tasks.size(),
        tasks.stream().filter(findings::isSmall).count(),
        tasks.stream().filter(task -> !task.deletes().isEmpty()).count(),
        tasks.stream().mapToLong(task -> task.file().recordCount()).sum(),
        tasks.stream().mapToLong(task -> task.file().fileSizeInBytes()).sum());
  }
}
