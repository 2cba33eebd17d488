package dev.dovetail.scans;

import java.time.Instant;
import java.util.Set;

/**
 * One entry of a {@link ScanLog}. Columns are field ids; no value of a filter is kept.
 *
 * @param projected empty for a query that needs no column, such as a count
 * @param equalityFiltered those of {@code filtered} that were compared by {@code =} or {@code IN}
 * @param rangeFiltered those that were compared by order or prefix
 * @param missedBefore how many scans the reporter had to drop since its last entry
 */
public record LoggedScan(
    Instant time,
    String engine,
    long snapshotId,
    Set<Integer> projected,
    Set<Integer> filtered,
    Set<Integer> equalityFiltered,
    Set<Integer> rangeFiltered,
    long missedBefore) {}
