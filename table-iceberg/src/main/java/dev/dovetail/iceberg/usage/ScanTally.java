package dev.dovetail.iceberg.usage;

import dev.dovetail.iceberg.internal.store.Requests;
import dev.dovetail.iceberg.internal.store.StoredFiles;
import dev.dovetail.scans.LoggedScan;
import dev.dovetail.scans.ScanLog;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListSet;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/** Adds up a table's scan log. */
final class ScanTally {
  private static final class Counts {
    long reads;
    long filters;
    long equalityFilters;
    long rangeFilters;
    @Nullable Instant lastRead;
  }

  private final String folder;
  private final List<Integer> leaves;
  private final Map<Integer, Counts> counts = new HashMap<>();
  private final SortedMap<String, Long> engines = new TreeMap<>();
  private final Set<String> unreadable = new ConcurrentSkipListSet<>();
  private @Nullable Instant first;
  private @Nullable Instant last;
  private long scansOfEveryColumn;
  private long missed;

  private ScanTally(String folder, List<Integer> leaves) {
    this.folder = folder;
    this.leaves = leaves;
  }

  static ScanTally read(Table table, List<Integer> leaves, Instant since) throws IOException {
    ScanLog log = new ScanLog(table);
    ScanTally tally = new ScanTally(log.folder(), leaves);
    // A file is written after its scans, but the store's clock may be behind.
    List<String> files =
        new StoredFiles(table.io())
            .list(log.folder()).stream()
                .filter(file -> file.modified().plus(Duration.ofHours(1)).isAfter(since))
                .map(StoredFiles.Listed::location)
                .filter(ScanLog::isPart)
                .toList();
    Requests.forEach(
        files,
        file -> {
          try {
            log.read(file).stream()
                .filter(scan -> !scan.time().isBefore(since))
                .forEach(tally::add);
          } catch (IOException e) {
            tally.unreadable.add(String.valueOf(e.getMessage()));
          }
        });
    return tally;
  }

  private synchronized void add(LoggedScan scan) {
    Instant time = scan.time();
    first = first == null || time.isBefore(first) ? time : first;
    last = latest(last, time);
    engines.merge(scan.engine(), 1L, Long::sum);
    missed += scan.missedBefore();
    scansOfEveryColumn += scan.projected().containsAll(leaves) ? 1 : 0;
    Set<Integer> used = new HashSet<>(scan.projected());
    used.addAll(scan.filtered());
    for (int id : used) {
      Counts column = counts.computeIfAbsent(id, key -> new Counts());
      column.reads++;
      column.filters += scan.filtered().contains(id) ? 1 : 0;
      column.equalityFilters += scan.equalityFiltered().contains(id) ? 1 : 0;
      column.rangeFilters += scan.rangeFiltered().contains(id) ? 1 : 0;
      column.lastRead = latest(column.lastRead, time);
    }
  }

  private static Instant latest(@Nullable Instant known, Instant time) {
    return known == null || time.isAfter(known) ? time : known;
  }

  synchronized ColumnUsage.Column column(
      int id, String name, String type, boolean dropped, long bytes) {
    Counts used = counts.getOrDefault(id, new Counts());
    return new ColumnUsage.Column(
        id,
        name,
        type,
        dropped,
        bytes,
        used.reads,
        used.filters,
        used.equalityFilters,
        used.rangeFilters,
        used.lastRead);
  }

  synchronized ColumnUsage.Coverage coverage() {
    long scans = engines.values().stream().mapToLong(Long::longValue).sum();
    return new ColumnUsage.Coverage(
        folder, scans, first, last, engines, scansOfEveryColumn, missed, List.copyOf(unreadable));
  }
}
