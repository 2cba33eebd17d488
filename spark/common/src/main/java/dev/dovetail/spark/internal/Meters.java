package dev.dovetail.spark.internal;

import dev.dovetail.engine.CompactionResult;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.util.CollectionAccumulator;
import org.apache.spark.util.LongAccumulator;

/** What the tasks of a job tell Spark's UI, and the driver, as each of them ends. */
final class Meters implements Serializable {
  private static final long serialVersionUID = 1;

  private final Map<String, LongAccumulator> bytesByTier = new HashMap<>();
  private final CollectionAccumulator<String> written;

  Meters(SparkContext context, List<String> tiers) {
    tiers.forEach(
        tier ->
            bytesByTier.put(tier, context.longAccumulator("Dovetail bytes, " + tier + " tier")));
    written = context.collectionAccumulator();
  }

  void read(CompactionResult result) {
    TaskMetrics metrics = TaskContext.get().taskMetrics();
    metrics.inputMetrics().incBytesRead(result.before().bytes());
    metrics.inputMetrics().incRecordsRead(result.before().rows());
    bytesByTier.forEach((tier, sum) -> sum.add(result.bytesByTier().getOrDefault(tier, 0L)));
  }

  void wrote(List<DataFile> files) {
    TaskMetrics metrics = TaskContext.get().taskMetrics();
    metrics
        .outputMetrics()
        .setBytesWritten(files.stream().mapToLong(DataFile::fileSizeInBytes).sum());
    metrics
        .outputMetrics()
        .setRecordsWritten(files.stream().mapToLong(DataFile::recordCount).sum());
    files.forEach(file -> written.add(file.location()));
  }

  /** On the driver: the files of the tasks that finished, even if their job did not. */
  List<String> writtenFiles() {
    return written.value();
  }
}
