package dev.dovetail.iceberg.internal.sort;

import dev.dovetail.engine.inspect.Overlap.Range;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.iceberg.FileScanTask;

/**
 * Chooses the files of one partition that a sort rewrites into a new run. It goes on picking until
 * the partition, as it will be then, offers nothing more to pick. So a second run does nothing.
 */
public final class PartitionChoice {
  private static final String UNSORTED = "it is not part of a sorted run";

  private final ClusteringRules rules;
  private final List<KeyAxis> axes;
  private final Set<PlacedFile> kept = new LinkedHashSet<>();
  private final Map<PlacedFile, String> picked = new LinkedHashMap<>();

  /**
   * Makes the choice.
   *
   * @param files of one partition, with their bounds for the order's columns
   * @param otherReason why a file must be rewritten whatever its order, as for its deletes
   */
  public PartitionChoice(
      List<FileScanTask> files,
      ClusteringRules rules,
      Function<FileScanTask, Optional<String>> otherReason) {
    this.rules = rules;
    this.axes = KeyAxis.of(rules.order());
    for (FileScanTask task : files) {
      PlacedFile file = new PlacedFile(task, axes);
      otherReason
          .apply(task)
          .or(() -> ownReason(file))
          .ifPresentOrElse(reason -> picked.put(file, reason), () -> kept.add(file));
    }
    for (boolean more = true; more; ) {
      more = pickUnsorted() || pickDeepRuns() || pickSmallFiles();
    }
    // One new file that is sorted already is the run that it would become.
    if (picked.size() == 1
        && picked.containsValue(UNSORTED)
        && picked.keySet().stream().allMatch(rules::claims)) {
      kept.addAll(picked.keySet());
      picked.clear();
    }
  }

  private Optional<String> ownReason(PlacedFile file) {
    if (rules.isInAnotherOrder(file)) {
      return Optional.of("it is sorted in another order");
    }
    return file.bytes() > rules.most() && !rules.wasSortedForTarget(file)
        ? Optional.of("it is larger than max-file-size-bytes")
        : Optional.empty();
  }

  private boolean pick(Collection<PlacedFile> files, String reason) {
    for (PlacedFile file : files) {
      kept.remove(file);
      picked.put(file, reason);
    }
    return !files.isEmpty();
  }

  private boolean pickUnsorted() {
    List<PlacedFile> unmarked = kept.stream().filter(file -> file.mark() == null).toList();
    Set<PlacedFile> clustered = new HashSet<>(clusteredAmong(unmarked));
    return pick(unmarked.stream().filter(file -> !clustered.contains(file)).toList(), UNSORTED);
  }

  private List<PlacedFile> clusteredAmong(List<PlacedFile> unmarked) {
    boolean curve = rules.order().isCurve();
    List<PlacedFile> found =
        curve ? FoundRun.inGrid(unmarked, axes) : FoundRun.inRow(unmarked, axes.get(0));
    // Bounds say nothing of the order inside a file, so one file alone or small ones prove little.
    boolean proven =
        !found.stream().allMatch(rules::isSmall) && (found.size() > 1 || liesApart(found.get(0)));
    return proven ? found : found.stream().filter(rules::claims).toList();
  }

  private boolean liesApart(PlacedFile file) {
    KeyAxis axis = axes.get(0);
    List<Range<KeyAxis.Point>> others = new ArrayList<>();
    kept.stream()
        .filter(other -> !other.equals(file))
        .forEach(other -> others.add(other.range(axis)));
    if (!picked.isEmpty()) {
      others.add(PlacedFile.span(picked.keySet(), axis));
    }
    return !others.isEmpty()
        && others.stream().noneMatch(other -> other.overlaps(file.range(axis), axis));
  }

  /** The unmarked files that are still kept form one run. */
  private Collection<List<PlacedFile>> runs() {
    return kept.stream()
        .collect(
            Collectors.groupingBy(
                file -> Optional.ofNullable(file.mark()), LinkedHashMap::new, Collectors.toList()))
        .values();
  }

  private boolean pickDeepRuns() {
    return pick(
        new DeepRuns(axes, rules).next(runs(), List.copyOf(picked.keySet())),
        "its run is among more than " + rules.maxDepth() + " that overlap");
  }

  /** Any run may end in a small file, so it counts once, however the sort cut it. */
  private boolean pickSmallFiles() {
    List<PlacedFile> small = kept.stream().filter(rules::isSmall).toList();
    List<PlacedFile> loose =
        small.stream().filter(file -> !rules.wasSortedForTarget(file)).toList();
    long runEnds =
        small.stream().filter(rules::wasSortedForTarget).map(PlacedFile::mark).distinct().count();
    long count = loose.size() + runEnds + (picked.isEmpty() ? 0 : 1);
    boolean worthwhile =
        count >= Math.max(2, rules.minInputFiles())
            || (loose.size() > 1 && PlacedFile.bytes(loose) > rules.target());
    return worthwhile && pick(small, "it is smaller than min-file-size-bytes");
  }

  /**
   * The picked files, by their lower bounds. Under a key sort, those that lie far apart are sorted
   * apart, so that no new file reaches across the files between them.
   */
  public List<List<FileScanTask>> groups() {
    KeyAxis axis = axes.get(0);
    List<List<PlacedFile>> groups = new ArrayList<>();
    List<PlacedFile> open = new ArrayList<>();
    long openBytes = 0;
    for (List<PlacedFile> cluster : PlacedFile.overlap(picked.keySet(), axis).clusters()) {
      if (openBytes >= rules.least() && !open.isEmpty() && isKeptBetween(open, cluster, axis)) {
        groups.add(open);
        open = new ArrayList<>();
        openBytes = 0;
      }
      open.addAll(cluster);
      openBytes += PlacedFile.bytes(cluster);
    }
    if (!open.isEmpty()) {
      groups.add(open);
    }
    return groups.stream().map(group -> group.stream().map(PlacedFile::task).toList()).toList();
  }

  private boolean isKeptBetween(List<PlacedFile> before, List<PlacedFile> after, KeyAxis axis) {
    Range<KeyAxis.Point> low = before.get(before.size() - 1).range(axis);
    Range<KeyAxis.Point> high = after.get(0).range(axis);
    return !rules.order().isCurve()
        && kept.stream()
            .map(file -> file.range(axis))
            .anyMatch(range -> low.precedes(range, axis) && range.precedes(high, axis));
  }

  /** Gives each file with the reason why it is picked, or why it is not. */
  public void explain(BiConsumer<FileScanTask, String> reasons) {
    picked.forEach((file, reason) -> reasons.accept(file.task(), reason));
    for (PlacedFile file : kept) {
      reasons.accept(
          file.task(),
          file.mark() != null
              ? "it is in a sorted run that need not be merged yet"
              : rules.claims(file)
                  ? "its writer sorted it in this order"
                  : "its bounds show that it is well clustered");
    }
  }
}
