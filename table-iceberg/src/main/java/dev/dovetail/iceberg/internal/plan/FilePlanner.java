package dev.dovetail.iceberg.internal.plan;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.iceberg.FileDecision;
import dev.dovetail.iceberg.internal.store.FileAddress;
import dev.dovetail.iceberg.internal.table.TableState;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.actions.RewriteFileGroup;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.StructLikeMap;

/** Has a strategy pick among a snapshot's files, and takes out those that cannot be rewritten. */
public final class FilePlanner {
  public static final String LISTED_TWICE = "the table lists it more than once";

  /** Rows that arrived together stay together, and every run packs the same way. */
  static final Comparator<FileScanTask> OLDEST_FIRST =
      Comparator.comparing(
          FileScanTask::file,
          Comparator.comparing(DataFile::dataSequenceNumber, Comparator.nullsFirst(Long::compare))
              .thenComparing(DataFile::location));

  private final TableState start;
  private final Expression filter;
  private final RewriteOptions options;
  private final BinPacking bySize;
  private final FileSelection selection;
  private final SizeGoal goal;
  private final Eligibility eligibility;
  private final Set<FileAddress> listedTwice = new HashSet<>();
  private final Map<String, FileDecision> decisions = new HashMap<>();
  private final List<CompactionResult.Skipped> skipped = new ArrayList<>();
  private final List<RewriteFileGroup> groups = new ArrayList<>();
  private int pickedFiles;

  private FilePlanner(
      TableState start,
      Expression filter,
      RewriteOptions options,
      long targetFileSize,
      FileSelection.Factory strategy,
      boolean keepEveryRewrite) {
    this.start = start;
    this.filter = filter;
    this.options = options;
    bySize = new BinPacking(start.table(), options, targetFileSize);
    selection = strategy.create(bySize, options);
    options.check(selection.optionKeys());
    goal = bySize.goal(keepEveryRewrite || selection.alwaysGains());
    eligibility = new Eligibility(start.table());
  }

  /** Reads manifests, but no data file. */
  public static FilePlan plan(
      TableState start,
      Expression filter,
      RewriteOptions options,
      long targetFileSize,
      FileSelection.Factory strategy,
      boolean keepEveryRewrite)
      throws IOException {
    return new FilePlanner(start, filter, options, targetFileSize, strategy, keepEveryRewrite)
        .plan();
  }

  private FilePlan plan() throws IOException {
    Set<Integer> measured = new HashSet<>(selection.measuredFields());
    // Without a manifest's NaN count, the engine has to decode the column to count.
    for (Types.NestedField field :
        TypeUtil.indexById(start.metadata().schema().asStruct()).values()) {
      if (field.type().typeId() == Type.TypeID.FLOAT
          || field.type().typeId() == Type.TypeID.DOUBLE) {
        measured.add(field.fieldId());
      }
    }
    partitions(measured).forEach(this::plan);
    groups.sort(RewriteFileGroup.comparator(options.jobOrder()));
    return new FilePlan(start, filter, measured, goal, groups, skipped, decisions);
  }

  /** As in Iceberg, the files of all other specs count as one partition, whose values are null. */
  private Map<StructLike, List<FileScanTask>> partitions(Set<Integer> measured) throws IOException {
    PartitionSpec spec = start.metadata().spec();
    StructLike otherSpecs = new PartitionData(spec.partitionType());
    Map<StructLike, List<FileScanTask>> partitions = StructLikeMap.create(spec.partitionType());
    Set<FileAddress> listed = new HashSet<>();
    start.scan(
        filter,
        measured,
        task -> {
          DataFile file = task.file();
          FileAddress address = address(file);
          if (!listed.add(address)) {
            listedTwice.add(address);
          }
          partitions
              .computeIfAbsent(
                  file.specId() == spec.specId() ? file.partition() : otherSpecs,
                  key -> new ArrayList<>())
              .add(task);
        });
    return partitions;
  }

  /** Two spellings of a local path are one file to the engine, which could not tell them apart. */
  private static FileAddress address(DataFile file) {
    FileAddress address = FileAddress.of(file.location());
    return address.scheme().equals("file") ? new FileAddress("", "", address.path()) : address;
  }

  private void plan(StructLike partition, List<FileScanTask> files) {
    files.sort(OLDEST_FIRST);
    int earlierGroups = groups.size();
    for (List<FileScanTask> chosen : choose(files)) {
      for (List<FileScanTask> group : apart(eligible(withinLimit(chosen)))) {
        if (goal.mayBeImproved(group)) {
          int index = groups.size() + 1;
          groups.add(bySize.describe(group, partition, index, index - earlierGroups));
          group.forEach(this::pick);
        } else {
          group.forEach(task -> leave(task, "rewriting it would not improve the table"));
        }
      }
    }
  }

  private List<List<FileScanTask>> choose(List<FileScanTask> files) {
    List<List<FileScanTask>> chosen = new ArrayList<>();
    for (List<FileScanTask> alike :
        selection.mixesColdFiles() ? List.of(files) : ColdMark.apart(files)) {
      chosen.addAll(selection.groups(alike, this::leave));
    }
    return chosen;
  }

  private List<FileScanTask> withinLimit(List<FileScanTask> group) {
    int taken = Math.min(group.size(), options.maxFilesToRewrite() - pickedFiles);
    pickedFiles += taken;
    group
        .subList(taken, group.size())
        .forEach(task -> leave(task, "max-files-to-rewrite is reached"));
    return group.subList(0, taken);
  }

  private List<FileScanTask> eligible(List<FileScanTask> group) {
    List<FileScanTask> eligible = new ArrayList<>();
    for (FileScanTask task : group) {
      // A commit removes every entry with a path, even one whose rows were not rewritten.
      Optional<String> obstacle =
          listedTwice.contains(address(task.file()))
              ? Optional.of(LISTED_TWICE)
              : eligibility.obstacle(task);
      if (obstacle.isEmpty()) {
        eligible.add(task);
      } else {
        leave(task, obstacle.get());
        skipped.add(new CompactionResult.Skipped(task.file().location(), obstacle.get()));
      }
    }
    return eligible;
  }

  /** Files that stay in an older spec can only merge within its partitions. */
  private Collection<List<FileScanTask>> apart(List<FileScanTask> group) {
    if (group.stream().anyMatch(task -> task.file().specId() != goal.specId())) {
      return List.of(group);
    }
    Map<StructLike, List<FileScanTask>> partitions =
        StructLikeMap.create(start.metadata().spec(goal.specId()).partitionType());
    for (FileScanTask task : group) {
      partitions.computeIfAbsent(task.file().partition(), key -> new ArrayList<>()).add(task);
    }
    return partitions.values();
  }

  private void leave(FileScanTask task, String reason) {
    String location = task.file().location();
    decisions.put(location, new FileDecision(location, task.length(), false, reason));
  }

  private void pick(FileScanTask task) {
    decisions.computeIfPresent(
        task.file().location(),
        (location, chosen) -> new FileDecision(location, chosen.bytes(), true, chosen.reason()));
  }
}
