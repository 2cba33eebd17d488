package dev.dovetail.bench.report;

import dev.dovetail.bench.fork.PeerJvm;
import dev.dovetail.bench.suite.Preset;
import dev.dovetail.bench.suite.TierCheck;
import dev.dovetail.bench.suite.Workload;

/** How the figures came about, in the report's words. */
final class Method {
  private Method() {}

  static String of(Preset preset) {
    return """
        - Each program runs alone in a JVM of its own (`%s`), with %s threads, and with the same \
        codec, writer version and row-group size. Inputs are in the page cache.
        - Each cell first warms up on 1/%s of the rows for %s ms, and a JVM's first cell does so %s \
        times. JMH then repeats the job for %s ms. Both run at least once. The time is the median.
        - Dovetail, Spark and iceberg-data load a table, plan, rewrite and commit. DuckDB, \
        ParquetRewriter and the prefetch cells only write a file. Dovetail's time includes syncing \
        its output.
        - Spark has one task for each output file of %s, and ParquetRewriter has one thread, so \
        neither fills the cores. Compare the processor times too.
        - DuckDB reads each cell's last output. Its columns, row count and sum of row hashes must \
        equal the input's. The scan time is the best of up to three such passes.
        - A built-in tier's cell fails if over %s%% of the bytes went through another tier.
        - Peak memory is the resident size of the whole process during the timed runs, with the \
        JVM and its garbage.
        """
        .formatted(
            String.join(" ", PeerJvm.OPTIONS),
            preset.threads(),
            preset.warmUpDivisor(),
            preset.warmUpMillis(),
            Preset.FIRST_WARM_UP_ROUNDS,
            preset.millis(),
            Figures.mebibytes(Workload.TARGET_FILE_SIZE),
            TierCheck.REMAINDER_PERCENT);
  }
}
