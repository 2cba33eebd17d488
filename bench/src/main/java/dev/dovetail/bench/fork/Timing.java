package dev.dovetail.bench.fork;

import org.jspecify.annotations.Nullable;

/**
 * The timed runs of one cell.
 *
 * @param seconds the median
 * @param spread the distance between the quartiles, as a share of the median
 * @param cpuSeconds the whole process's, for an average run
 * @param peakMemory resident bytes of the whole process; null where the system does not tell
 */
public record Timing(
    double seconds, double spread, long runs, double cpuSeconds, @Nullable Long peakMemory) {}
