package dev.dovetail.scans;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.iceberg.BaseMetadataTable;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes scans to their logs on a thread of its own, which ends when it has been idle for a while.
 * Scans are written at once until that has happened many times, and then once a minute: a session
 * sees its queries straight away, and a busy service does not flood the store with files.
 */
final class ScanQueue {
  private static final Logger LOG = LoggerFactory.getLogger(ScanQueue.class);
  private static final int CAPACITY = 10_000;
  private static final int PROMPT_WRITES = 60;
  private static final long INTERVAL = TimeUnit.MINUTES.toNanos(1);
  private static final long LONGEST_DRAIN_MILLIS = 10_000;

  private final Map<String, String> catalogProperties;
  private final Map<String, Long> missed = new ConcurrentHashMap<>();
  private final Set<String> warnedOf = ConcurrentHashMap.newKeySet();
  private List<ReportedScan> waiting = new ArrayList<>();
  private long nextWrite = System.nanoTime() - PROMPT_WRITES * INTERVAL;
  private @Nullable Thread writer;
  private boolean draining;

  ScanQueue(Map<String, String> catalogProperties) {
    this.catalogProperties = catalogProperties;
  }

  synchronized void add(ReportedScan scan) {
    if (waiting.size() == CAPACITY) {
      missed.merge(scan.table(), 1L, Long::sum);
      return;
    }
    waiting.add(scan);
    if (writer == null) {
      Thread atExit = new Thread(this::drain, "dovetail-scan-log-exit");
      Runtime.getRuntime().addShutdownHook(atExit);
      writer = new Thread(() -> run(atExit), "dovetail-scan-log");
      writer.setDaemon(true);
      writer.start();
    }
    notifyAll();
  }

  void drain() {
    Thread running;
    synchronized (this) {
      running = writer;
      draining = running != null;
      notifyAll();
    }
    try {
      if (running != null) {
        running.join(LONGEST_DRAIN_MILLIS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void run(Thread atExit) {
    try (ReportedTables tables = new ReportedTables(catalogProperties)) {
      for (List<ReportedScan> scans = take(); !scans.isEmpty(); scans = take()) {
        scans.stream()
            .collect(Collectors.groupingBy(ReportedScan::table))
            .forEach((name, ofTable) -> write(tables, name, ofTable));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      retire();
      try {
        Runtime.getRuntime().removeShutdownHook(atExit);
      } catch (IllegalStateException exiting) {
        // The hook is waiting for this thread.
      }
    }
  }

  /** Waits for the next scans to be due. Nothing means that this thread is no longer the writer. */
  private synchronized List<ReportedScan> take() throws InterruptedException {
    long idleUntil = System.nanoTime() + 2 * INTERVAL;
    while (!draining && waiting.size() < CAPACITY / 2) {
      long wait = (waiting.isEmpty() ? idleUntil : nextWrite) - System.nanoTime();
      if (wait <= 0) {
        break;
      }
      TimeUnit.NANOSECONDS.timedWait(this, wait);
    }
    List<ReportedScan> due = waiting;
    waiting = new ArrayList<>();
    if (due.isEmpty()) {
      retire();
    } else {
      long now = System.nanoTime();
      long saved = Math.max(0, Math.min(now - nextWrite, PROMPT_WRITES * INTERVAL));
      nextWrite = now - saved + INTERVAL;
    }
    return due;
  }

  private synchronized void retire() {
    if (Thread.currentThread().equals(writer)) {
      writer = null;
      draining = false;
    }
  }

  private void write(ReportedTables tables, String name, List<ReportedScan> scans) {
    long missedBefore = Objects.requireNonNullElse(missed.remove(name), 0L);
    // A connection may have lapsed, and at the JVM's exit Hadoop closes its file systems.
    for (int attempt = 1; attempt <= 2; attempt++) {
      try {
        append(tables.load(name), scans, missedBefore);
        warnedOf.remove(name);
        return;
      } catch (IOException | RuntimeException | LinkageError e) {
        tables.close();
        if (attempt == 2 && warnedOf.add(name)) {
          LOG.warn(
              "Cannot log the scans of {}. If its readers may not write to it, set the table property {}",
              name,
              ScanLog.PATH_PROPERTY,
              e);
        }
      }
    }
    missed.merge(name, missedBefore + scans.size(), Long::sum);
  }

  private static void append(Table table, List<ReportedScan> scans, long missedBefore)
      throws IOException {
    if (!(table instanceof BaseMetadataTable)) {
      List<LoggedScan> entries = new ArrayList<>();
      scans.forEach(scan -> entries.add(scan.resolve(table, entries.isEmpty() ? missedBefore : 0)));
      new ScanLog(table).append(entries);
    }
  }
}
