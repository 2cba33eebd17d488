package dev.dovetail.iceberg.inspect;

import dev.dovetail.engine.inspect.Inspection;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.ToLongFunction;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.exceptions.NotFoundException;
import org.jspecify.annotations.Nullable;

/**
 * The layout of one snapshot of a table, from its manifests and its Parquet footers.
 *
 * @param snapshotId null if the table is empty
 * @param layout the Parquet files, with columns by field id under their current names. Other data
 *     files are among its skipped ones
 * @param partitions all data files, of any format
 * @param deletes one for each kind that the snapshot has
 */
public record TableInspection(
    int formatVersion,
    @Nullable Long snapshotId,
    Inspection layout,
    List<PartitionSummary> partitions,
    List<DeleteSummary> deletes) {
  /** Inspects the current snapshot. */
  public static TableInspection of(Table table) throws IOException {
    return of(table.newScan());
  }

  /** Inspects the files that a scan picks, such as those of a branch or a filter. */
  public static TableInspection of(TableScan scan) throws IOException {
    try {
      return new TableInspector(scan).inspect();
    } catch (UncheckedIOException | NotFoundException e) {
      throw new IOException(scan.table().name() + ": " + e.getMessage(), e);
    }
  }

  public long sum(ToLongFunction<PartitionSummary> measure) {
    return partitions.stream().mapToLong(measure).sum();
  }
}
