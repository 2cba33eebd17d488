package dev.dovetail.iceberg.cleanup;

import dev.dovetail.engine.Ages;
import dev.dovetail.engine.CompactionResult;
import dev.dovetail.iceberg.internal.store.FileAddress;
import dev.dovetail.iceberg.internal.store.StoredFiles;
import dev.dovetail.iceberg.internal.table.RunMarker;
import dev.dovetail.iceberg.internal.table.WritableTables;
import dev.dovetail.scans.ScanLog;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Deletes the files in a table's location that nothing refers to, as failed writes leave them.
 *
 * <pre>{@code
 * OrphanRemoval removal = OrphanRemoval.builder(table).plan();
 * OrphanRemoval.Result result = removal.execute(); // or preview()
 * }</pre>
 *
 * Where it is in doubt which files are the table's, it throws an {@link IOException} and deletes
 * none.
 */
public final class OrphanRemoval {
  public static final Duration DEFAULT_AGE = Duration.ofDays(3);

  /** Iceberg's limit. A younger file may belong to a write that has yet to commit. */
  public static final Duration LEAST_AGE = Duration.ofDays(1);

  /** A sink writes the next checkpoint's files while the last is being committed. */
  private static final Duration FLINK_OVERLAP = Duration.ofHours(1);

  /** A file that nothing refers to. */
  public record Orphan(String location, long bytes, Instant modified) {}

  /**
   * What a removal did or would do.
   *
   * @param spared files that are old enough and not referred to, but stay
   * @param failed files that could not be deleted
   */
  public record Result(
      Instant olderThan,
      List<Orphan> orphans,
      List<CompactionResult.Skipped> spared,
      List<CompactionResult.Skipped> failed) {
    public long bytes() {
      return orphans.stream().mapToLong(Orphan::bytes).sum();
    }
  }

  private final Table table;
  private final Instant olderThan;
  private final boolean force;
  private final UnaryOperator<FileAddress> respell;
  private final StoredFiles store;
  private final ReachableFiles live;
  private final List<StoredFiles.Listed> listing;
  private final Result preview;

  private OrphanRemoval(Builder options, Instant olderThan) throws IOException {
    this.olderThan = olderThan;
    table = options.table;
    force = options.force;
    respell = options.respelling();
    store = new StoredFiles(table.io());
    live = new ReachableFiles(table.io());
    // Listed first: whatever is committed meanwhile is then in the metadata that is read after.
    listing = store.list(Ownership.require(table).location());
    preview = examine();
  }

  public static Builder builder(Table table) {
    WritableTables.operations(table);
    return new Builder(table);
  }

  /** What {@link #execute} would do. */
  public Result preview() {
    return preview;
  }

  /** Deletes those files of the preview that are still orphans. This cannot be undone. */
  public Result execute() throws IOException {
    if (preview.orphans.isEmpty()) {
      return preview;
    }
    Result now;
    try {
      now = examine();
    } catch (IOException | RuntimeException e) {
      throw Ownership.stopped(table, e);
    }
    Set<Orphan> due = new LinkedHashSet<>(now.orphans);
    due.retainAll(new HashSet<>(preview.orphans));
    List<CompactionResult.Skipped> failed =
        store.delete(due.stream().map(Orphan::location).toList());
    Set<String> left =
        failed.stream().map(CompactionResult.Skipped::file).collect(Collectors.toSet());
    due.removeIf(orphan -> left.contains(orphan.location));
    return new Result(olderThan, List.copyOf(due), now.spared, failed);
  }

  private Result examine() throws IOException {
    TableMetadata metadata = Ownership.require(table);
    live.addAll(metadata);
    Aliases aliases = new Aliases(live, store, respell);
    Predicate<StoredFiles.Listed> isExempt = exemptions(metadata);
    NavigableMap<Instant, String> writers = uncommittedWriters(metadata);
    List<StoredFiles.Listed> strays = new ArrayList<>();
    List<Orphan> orphans = new ArrayList<>();
    List<CompactionResult.Skipped> spared = new ArrayList<>();
    for (StoredFiles.Listed file : listing) {
      Aliases.Verdict verdict = aliases.of(file.location(), file.bytes());
      if (verdict instanceof Aliases.OtherStore other) {
        throw new IOException(
            "the table refers to "
                + other.live()
                + ", but its location has "
                + file.location()
                + "; if they are one file, say so with --equal-scheme or --equal-authority");
      }
      if (verdict instanceof Aliases.Live) {
        continue;
      }
      strays.add(file);
      // Some stores give no times.
      boolean old = file.modified().isBefore(olderThan) && file.modified().toEpochMilli() > 0;
      if (!old || isExempt.test(file)) {
        continue;
      }
      Map.Entry<Instant, String> writer = writers.floorEntry(file.modified());
      if (verdict instanceof Aliases.Namesake namesake) {
        spared.add(new CompactionResult.Skipped(file.location(), "it may be " + namesake.live()));
      } else if (writer != null && !RunMarker.isMarker(file.relative())) {
        spared.add(new CompactionResult.Skipped(file.location(), writer.getValue()));
      } else {
        orphans.add(new Orphan(file.location(), file.bytes(), file.modified()));
      }
    }
    new ForeignMetadata(table.io(), metadata).refuseAmong(strays, olderThan);
    orphans.sort(Comparator.comparing(Orphan::location));
    spared.sort(Comparator.comparing(CompactionResult.Skipped::file));
    return new Result(olderThan, orphans, spared, List.of());
  }

  /** From when on files may be waiting for a commit, and whose. */
  private NavigableMap<Instant, String> uncommittedWriters(TableMetadata metadata)
      throws IOException {
    NavigableMap<Instant, String> writers = new TreeMap<>();
    for (RunMarker.Run run : RunMarker.running(table)) {
      if (run.kind() == RunMarker.Kind.REWRITE) {
        writers.put(run.start().minus(RunMarker.LIFETIME), "a running rewrite may commit it");
      }
    }
    for (FlinkJob job : force ? List.<FlinkJob>of() : FlinkJob.of(metadata)) {
      writers.put(
          Instant.ofEpochMilli(job.lastCommit().timestampMillis()).minus(FLINK_OVERLAP),
          "the Flink job " + job.id() + " may commit it; if the job has ended, use --force");
    }
    return writers;
  }

  /** Hidden files as Iceberg knows them, the version hint and the scan log. */
  private Predicate<StoredFiles.Listed> exemptions(TableMetadata metadata) {
    List<String> partitionFolders =
        metadata.specs().stream()
            .flatMap(spec -> spec.fields().stream())
            .map(field -> field.name() + "=")
            .toList();
    Predicate<String> isHidden =
        name ->
            (name.startsWith("_") || name.startsWith("."))
                && partitionFolders.stream().noneMatch(name::startsWith);
    FileAddress scanLog = FileAddress.of(new ScanLog(table).root());
    return file ->
        !RunMarker.isMarker(file.relative())
            && (Stream.of(file.relative().split("/")).anyMatch(isHidden)
                || file.relative().equals("metadata/version-hint.text")
                || FileAddress.of(file.location()).below(scanLog).isPresent());
  }

  /** Collects the options. */
  public static final class Builder {
    private final Table table;
    private final Map<String, String> schemes = new HashMap<>();
    private final Map<String, String> authorities = new HashMap<>();
    private @Nullable Instant olderThan;
    private boolean force;

    private Builder(Table table) {
      this.table = table;
    }

    /** By default three days ago. */
    public Builder olderThan(Instant time) {
      olderThan = time;
      return this;
    }

    /** Allows files younger than a day, and those that a paused Flink job may still commit. */
    public Builder force(boolean on) {
      force = on;
      return this;
    }

    /** Declares two schemes to be one. {@code s3}, {@code s3a} and {@code s3n} always are. */
    public Builder equalScheme(String spelling, String usual) {
      schemes.put(FileAddress.of(spelling + ":/").scheme(), FileAddress.of(usual + ":/").scheme());
      return this;
    }

    /** Declares two hosts or buckets to be one. */
    public Builder equalAuthority(String spelling, String usual) {
      authorities.put(spelling.toLowerCase(Locale.ROOT), usual.toLowerCase(Locale.ROOT));
      return this;
    }

    private UnaryOperator<FileAddress> respelling() {
      Map<String, String> usualSchemes = Map.copyOf(schemes);
      Map<String, String> usualAuthorities = Map.copyOf(authorities);
      return address ->
          new FileAddress(
              usualSchemes.getOrDefault(address.scheme(), address.scheme()),
              usualAuthorities.getOrDefault(address.authority(), address.authority()),
              address.path());
    }

    /** Lists the location and reads every manifest, and changes nothing. */
    public OrphanRemoval plan() throws IOException {
      Instant now = Instant.now();
      Instant time = olderThan == null ? now.minus(DEFAULT_AGE) : olderThan;
      if (!force && time.isAfter(now.minus(LEAST_AGE))) {
        throw new IllegalArgumentException(
            "a file younger than "
                + Ages.format(LEAST_AGE)
                + " may belong to a write that has yet to commit; if nothing is writing to "
                + table.name()
                + ", add --force");
      }
      try {
        return new OrphanRemoval(this, time);
      } catch (IOException | UncheckedIOException e) {
        throw Ownership.stopped(table, e);
      }
    }
  }
}
