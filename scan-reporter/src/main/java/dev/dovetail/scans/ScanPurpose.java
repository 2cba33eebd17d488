package dev.dovetail.scans;

import org.apache.iceberg.metrics.ScanReport;

/**
 * Why a scan was planned. Compactions and Spark's {@code count(*)} project every column, and
 * nothing in their reports tells them from {@code SELECT *}. But a report is made on the planner's
 * thread, so its callers do.
 */
enum ScanPurpose {
  ROWS,
  /** An aggregate that is answered from the manifests. */
  METRICS,
  UPKEEP;

  private static final int FRAMES = 24;

  static ScanPurpose of(ScanReport report) {
    if (report.metadata().containsKey(ScanReporter.UPKEEP_OPTION)) {
      return UPKEEP;
    }
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames
                    .limit(FRAMES)
                    .map(ScanPurpose::of)
                    .filter(purpose -> purpose != ROWS)
                    .findFirst()
                    .orElse(ROWS));
  }

  private static ScanPurpose of(StackWalker.StackFrame frame) {
    String type = frame.getClassName();
    if (type.startsWith("org.apache.iceberg.actions.")) {
      return UPKEEP;
    }
    return type.startsWith("org.apache.iceberg.spark.")
            && frame.getMethodName().equals("pushAggregation")
        ? METRICS
        : ROWS;
  }
}
