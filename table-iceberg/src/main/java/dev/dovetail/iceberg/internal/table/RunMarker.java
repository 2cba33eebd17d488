package dev.dovetail.iceberg.internal.table;

import dev.dovetail.iceberg.internal.store.StoredFiles;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.apache.iceberg.util.LocationUtil;
import org.apache.iceberg.util.ThreadPools;

/**
 * An empty file by which other processes see that work on a table is under way. It is touched while
 * the work lasts, so that of a crashed run soon stops counting. Markers only save work: the commits
 * are validated whether or not one could be written or seen.
 */
public final class RunMarker implements AutoCloseable {
  public static final Duration LIFETIME = Duration.ofSeconds(30);

  private static final Duration RENEWAL = LIFETIME.dividedBy(3);
  private static final Pattern NAME =
      Pattern.compile("v1_(REWRITE|MAINTENANCE)_(\\d{1,18})_(-?\\d{1,19})_[0-9a-f-]+");

  /** What is under way. */
  public enum Kind {
    REWRITE,
    MAINTENANCE
  }

  /** Another run, or this one. The names sort by age. */
  public record Run(String name, Kind kind, Instant start, long snapshotId) {}

  private final FileIO io;
  private final String name;
  private final String location;
  private final ScheduledExecutorService renewals =
      ThreadPools.newScheduledPool("dovetail-marker", 1);
  private boolean written;
  private boolean closed;

  private RunMarker(Table table, Kind kind, long snapshotId) {
    io = table.io();
    name =
        "v1_"
            + kind
            + "_"
            + System.currentTimeMillis()
            + "_"
            + snapshotId
            + "_"
            + UUID.randomUUID();
    location = folder(table) + "/" + name;
  }

  /** A rewrite that is over in a second writes nothing: it would lose little by starting again. */
  public static RunMarker rewriting(Table table, long startSnapshotId) {
    return new RunMarker(table, Kind.REWRITE, startSnapshotId).renewAfter(Duration.ofSeconds(1));
  }

  /** Nothing if another process is maintaining the table. */
  public static Optional<RunMarker> tryMaintaining(Table table) throws IOException {
    if (maintainers(table).findAny().isPresent()) {
      return Optional.empty();
    }
    RunMarker marker = new RunMarker(table, Kind.MAINTENANCE, 0).renewAfter(RENEWAL);
    marker.touch();
    boolean first = false;
    try {
      first = maintainers(table).allMatch(other -> other.name.compareTo(marker.name) >= 0);
      return first ? Optional.of(marker) : Optional.empty();
    } finally {
      if (!first) {
        marker.close();
      }
    }
  }

  private static Stream<Run> maintainers(Table table) throws IOException {
    return running(table).stream().filter(run -> run.kind == Kind.MAINTENANCE);
  }

  public static List<Run> running(Table table) throws IOException {
    Instant oldest = Instant.now().minus(LIFETIME);
    List<Run> runs = new ArrayList<>();
    for (StoredFiles.Listed file : list(table)) {
      Matcher parts = NAME.matcher(file.relative());
      if (parts.matches() && file.modified().isAfter(oldest)) {
        runs.add(
            new Run(
                file.relative(),
                Kind.valueOf(parts.group(1)),
                Instant.ofEpochMilli(Long.parseLong(parts.group(2))),
                Long.parseLong(parts.group(3))));
      }
    }
    return runs;
  }

  /** Whether a path below the table's location is a marker's. */
  public static boolean isMarker(String relative) {
    return relative.startsWith("_dovetail/running/v1_");
  }

  private static List<StoredFiles.Listed> list(Table table) throws IOException {
    return table.io() instanceof SupportsPrefixOperations
        ? new StoredFiles(table.io()).list(folder(table))
        : List.of();
  }

  private static String folder(Table table) {
    return LocationUtil.stripTrailingSlash(table.location()) + "/_dovetail/running";
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A touch throws nothing.
  private RunMarker renewAfter(Duration delay) {
    renewals.scheduleWithFixedDelay(
        this::touch, delay.toMillis(), RENEWAL.toMillis(), TimeUnit.MILLISECONDS);
    return this;
  }

  private synchronized void touch() {
    try {
      if (!closed) {
        written = true;
        io.newOutputFile(location).createOrOverwrite().close();
      }
    } catch (IOException | RuntimeException e) {
      // The work goes on unannounced.
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    renewals.shutdown();
    try {
      if (written) {
        io.deleteFile(location);
      }
    } catch (RuntimeException e) {
      // It lapses by itself, and is then an orphan.
    }
  }
}
