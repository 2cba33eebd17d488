package dev.dovetail.engine;

import dev.dovetail.format.io.SourceFile;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * What a compaction did or, from an estimate, would do. Skipped files count on neither side.
 *
 * @param bytesByTier stored bytes of input chunks, by the rewriter that took them
 * @param work an estimate's bytes by rewriter and reason; empty after a real run
 * @param snapshotIds the snapshots that a table gained
 * @param warnings what the user should know was left out, such as a footer key
 * @param failures the parts of a job that failed while others went on
 * @param removedDeleteFiles the deletion vectors and dangling delete files that left a table
 */
public record CompactionResult(
    Totals before,
    Totals after,
    Map<String, Long> bytesByTier,
    List<GroupEstimate.TierWork> work,
    List<Skipped> skipped,
    List<Long> snapshotIds,
    List<String> warnings,
    List<Failure> failures,
    long removedDeleteFiles)
    implements Serializable {
  public static final CompactionResult NOTHING =
      new CompactionResult(Totals.ZERO, Totals.ZERO, Map.of(), List.of(), List.of());

  /** The size of a set of files. */
  public record Totals(long files, long rowGroups, long rows, long bytes) implements Serializable {
    static final Totals ZERO = new Totals(0, 0, 0, 0);

    private static Totals ofInputs(List<SourceFile> files, long rowGroups, long rows) {
      return new Totals(
          files.size(), rowGroups, rows, files.stream().mapToLong(SourceFile::length).sum());
    }

    Totals plus(Totals other) {
      return new Totals(
          files + other.files, rowGroups + other.rowGroups, rows + other.rows, bytes + other.bytes);
    }
  }

  /** A file that was not rewritten, and why. */
  public record Skipped(String file, String reason) implements Serializable {}

  /** Files that should have been rewritten and are still as they were, and why. */
  public record Failure(List<String> files, String reason) implements Serializable {}

  private CompactionResult(
      Totals before,
      Totals after,
      Map<String, Long> bytesByTier,
      List<GroupEstimate.TierWork> work,
      List<Skipped> skipped) {
    this(before, after, bytesByTier, work, skipped, List.of(), List.of(), List.of(), 0);
  }

  public static CompactionResult of(GroupResult group) {
    Totals after = Totals.ZERO;
    for (WrittenFile file : group.written()) {
      after =
          after.plus(
              new Totals(
                  1, file.footer().rowGroups().size(), file.footer().rowCount(), file.length()));
    }
    long rows = group.merges().stream().mapToLong(GroupResult.Merge::rowCount).sum();
    return new CompactionResult(
        Totals.ofInputs(group.rewritten(), group.inputRowGroups(), rows),
        after,
        group.bytesByTier(),
        List.of(),
        names(group.skipped()));
  }

  public static CompactionResult of(GroupEstimate group) {
    Map<String, Long> bytesByTier = new TreeMap<>();
    group.work().forEach(work -> bytesByTier.merge(work.tier(), work.bytes(), Long::sum));
    return new CompactionResult(
        Totals.ofInputs(group.rewritten(), group.inputRowGroups(), group.rowCount()),
        new Totals(
            group.outputFiles(), group.outputRowGroups(), group.rowCount(), group.outputBytes()),
        bytesByTier,
        group.work(),
        names(group.skipped()));
  }

  private static List<Skipped> names(List<SkippedFile> files) {
    return files.stream().map(skip -> new Skipped(skip.file().name(), skip.reason())).toList();
  }

  /** A result that only reports files left alone. */
  public static CompactionResult skipping(List<Skipped> skipped) {
    return new CompactionResult(Totals.ZERO, Totals.ZERO, Map.of(), List.of(), skipped);
  }

  /** A result that only reports a failure. */
  public static CompactionResult failing(List<String> files, String reason) {
    List<Failure> failures = List.of(new Failure(List.copyOf(files), reason));
    return new CompactionResult(
        Totals.ZERO,
        Totals.ZERO,
        Map.of(),
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        failures,
        0);
  }

  /** The inputs of all failures, whether in writing or in committing. */
  public long failedFiles() {
    return failures.stream().mapToLong(failure -> failure.files().size()).sum();
  }

  public CompactionResult withRemovedDeleteFiles(long count) {
    return new CompactionResult(
        before, after, bytesByTier, work, skipped, snapshotIds, warnings, failures, count);
  }

  public CompactionResult withOutput(Totals files, Map<String, Long> tiers) {
    return new CompactionResult(
        before, files, tiers, work, skipped, snapshotIds, warnings, failures, removedDeleteFiles);
  }

  public CompactionResult withSkipped(List<Skipped> files) {
    return new CompactionResult(
        before,
        after,
        bytesByTier,
        work,
        files,
        snapshotIds,
        warnings,
        failures,
        removedDeleteFiles);
  }

  public CompactionResult withSnapshotIds(List<Long> ids) {
    return new CompactionResult(
        before, after, bytesByTier, work, skipped, ids, warnings, failures, removedDeleteFiles);
  }

  public CompactionResult withWarnings(List<String> texts) {
    return new CompactionResult(
        before,
        after,
        bytesByTier,
        work,
        skipped,
        snapshotIds,
        texts,
        failures,
        removedDeleteFiles);
  }

  /** Adds up the results of a job's parts. */
  public static CompactionResult sum(List<CompactionResult> parts) {
    Totals before = Totals.ZERO;
    Totals after = Totals.ZERO;
    Map<String, Long> bytesByTier = new TreeMap<>();
    Map<List<String>, Long> work = new LinkedHashMap<>();
    List<Skipped> skipped = new ArrayList<>();
    List<Long> snapshotIds = new ArrayList<>();
    Set<String> warnings = new LinkedHashSet<>();
    List<Failure> failures = new ArrayList<>();
    long removedDeleteFiles = 0;
    for (CompactionResult part : parts) {
      before = before.plus(part.before);
      after = after.plus(part.after);
      part.bytesByTier.forEach((tier, bytes) -> bytesByTier.merge(tier, bytes, Long::sum));
      part.work.forEach(w -> work.merge(List.of(w.tier(), w.reason()), w.bytes(), Long::sum));
      skipped.addAll(part.skipped);
      snapshotIds.addAll(part.snapshotIds);
      warnings.addAll(part.warnings);
      failures.addAll(part.failures);
      removedDeleteFiles += part.removedDeleteFiles;
    }
    List<GroupEstimate.TierWork> allWork = new ArrayList<>();
    work.forEach(
        (key, bytes) -> allWork.add(new GroupEstimate.TierWork(key.get(0), key.get(1), bytes)));
    return new CompactionResult(
        before,
        after,
        bytesByTier,
        allWork,
        skipped,
        snapshotIds,
        List.copyOf(warnings),
        failures,
        removedDeleteFiles);
  }
}
