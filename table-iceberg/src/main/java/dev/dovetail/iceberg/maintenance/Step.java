package dev.dovetail.iceberg.maintenance;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.iceberg.CommitUnknownException;
import dev.dovetail.iceberg.PartialCommitException;
import dev.dovetail.iceberg.internal.run.Budget;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One part of a table's maintenance.
 *
 * @param files those that were rewritten or deleted, or would be
 * @param changedTable whether it committed or deleted anything, even if it then failed
 * @param notes why it failed or was put off, and what it had to leave alone
 */
public record Step(
    Kind kind,
    Status status,
    long files,
    long bytes,
    boolean changedTable,
    List<Long> snapshotIds,
    List<String> notes) {
  /** In the order in which they run. */
  public enum Kind {
    /** Loading the table, reading its policies, and making sure that no other run has it. */
    OPEN,
    EXPIRE_COLUMNS,
    COMPACT,
    RECOMPRESS,
    EXPIRE_SNAPSHOTS,
    REMOVE_ORPHAN_FILES
  }

  /** From the best to the worst. */
  public enum Status {
    DONE,
    /** Some or all of it is left for the next run, for want of budget or because of another run. */
    DEFERRED,
    FAILED,
    COMMIT_UNKNOWN
  }

  static Step without(Kind kind, Status status, String note) {
    return new Step(kind, status, 0, 0, false, List.of(), List.of(note));
  }

  static Step failed(Kind kind, Throwable failure) {
    String reason = Objects.requireNonNullElse(failure.getMessage(), failure.toString());
    if (failure instanceof PartialCommitException partial) {
      return of(kind, partial.result()).with(Status.FAILED, reason);
    }
    return without(
        kind,
        failure instanceof CommitUnknownException ? Status.COMMIT_UNKNOWN : Status.FAILED,
        reason);
  }

  static Step of(Kind kind, CompactionResult result) {
    List<String> notes = new ArrayList<>();
    result.failures().stream().map(CompactionResult.Failure::reason).distinct().forEach(notes::add);
    notes.addAll(counted(result.skipped()));
    notes.addAll(result.warnings());
    return new Step(
        kind,
        !result.failures().isEmpty()
            ? Status.FAILED
            : result.skipped().stream().anyMatch(Budget::isRefusal) ? Status.DEFERRED : Status.DONE,
        result.before().files(),
        result.before().bytes(),
        !result.snapshotIds().isEmpty(),
        result.snapshotIds(),
        notes);
  }

  /** One note for each reason. */
  static List<String> counted(List<CompactionResult.Skipped> files) {
    return files.stream()
        .collect(
            Collectors.groupingBy(
                CompactionResult.Skipped::reason, TreeMap::new, Collectors.toList()))
        .values()
        .stream()
        .map(
            alike ->
                "left "
                    + alike.get(0).file()
                    + (alike.size() > 1 ? " and " + (alike.size() - 1) + " more" : "")
                    + ": "
                    + alike.get(0).reason())
        .toList();
  }

  /** The status only ever gets worse. */
  Step with(Status other, String note) {
    return new Step(
        kind,
        Collections.max(List.of(status, other)),
        files,
        bytes,
        changedTable,
        snapshotIds,
        Stream.concat(Stream.of(note), notes.stream()).toList());
  }
}
