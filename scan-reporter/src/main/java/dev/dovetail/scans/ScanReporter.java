package dev.dovetail.scans;

import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.metrics.MetricsReport;
import org.apache.iceberg.metrics.MetricsReporter;
import org.apache.iceberg.metrics.ScanReport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Adds each scan of a catalog's tables to that table's {@link ScanLog}. An engine loads it by the
 * catalog property {@code metrics-reporter-impl}. The query's thread only queues the report, and no
 * failure reaches it.
 */
public final class ScanReporter implements MetricsReporter {
  /** A scan that has this option, with any value, is upkeep and is not logged. */
  public static final String UPKEEP_OPTION = "dovetail.upkeep";

  private static final Logger LOG = LoggerFactory.getLogger(ScanReporter.class);

  private volatile ScanQueue queue = new ScanQueue(Map.of());

  @Override
  public void initialize(Map<String, String> catalogProperties) {
    queue = new ScanQueue(new HashMap<>(catalogProperties));
  }

  @Override
  public void report(MetricsReport report) {
    try {
      if (report instanceof ScanReport scan) {
        ScanPurpose purpose = ScanPurpose.of(scan);
        if (purpose != ScanPurpose.UPKEEP) {
          queue.add(ReportedScan.of(scan, purpose));
        }
      }
    } catch (RuntimeException | LinkageError e) {
      LOG.warn("A scan was not logged", e);
    }
  }

  /** Writes what is queued, waiting a few seconds at most. The JVM's exit does the same. */
  @Override
  public void close() {
    queue.drain();
  }
}
