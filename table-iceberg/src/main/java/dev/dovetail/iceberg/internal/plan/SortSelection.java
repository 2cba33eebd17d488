package dev.dovetail.iceberg.internal.plan;

import dev.dovetail.format.order.RowOrder;
import dev.dovetail.iceberg.internal.sort.ClusteringRules;
import dev.dovetail.iceberg.internal.sort.PartitionChoice;
import dev.dovetail.iceberg.internal.sort.TableOrder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.actions.SizeBasedFileRewritePlanner;
import org.apache.iceberg.util.BinPacking.ListPacker;
import org.apache.iceberg.util.PartitionMap;
import org.apache.iceberg.util.PropertyUtil;

/** The files that a sort rewrites: by overlap as well as size, or by size alone as in Iceberg. */
public final class SortSelection implements FileSelection {
  public static final String SELECT_BY_OVERLAP = "select-by-overlap";
  public static final String MAX_OVERLAP_DEPTH = "max-overlap-depth";

  // These tune stock Spark's shuffle and byte keys. Files here end at their real size, and curves
  // work on ranks, so they are only checked. The first also sizes the ranges of a shuffle.
  public static final String COMPRESSION_FACTOR = "compression-factor";
  static final String SHUFFLE_PARTITIONS_PER_FILE = "shuffle-partitions-per-file";
  public static final String VAR_LENGTH_CONTRIBUTION = "var-length-contribution";
  public static final String MAX_OUTPUT_SIZE = "max-output-size";

  private static final int MAX_OVERLAP_DEPTH_DEFAULT = 4;

  private final TableMetadata table;
  private final BinPacking bySize;
  private final RewriteOptions options;
  private final ClusteringRules rules;
  private final boolean byOverlap;

  private final Set<String> optionKeys =
      new HashSet<>(
          Set.of(
              SELECT_BY_OVERLAP,
              MAX_OVERLAP_DEPTH,
              COMPRESSION_FACTOR,
              SHUFFLE_PARTITIONS_PER_FILE));

  /**
   * @param asked the kind of order that the caller named
   */
  SortSelection(
      TableMetadata table,
      RowOrder.Kind asked,
      TableOrder order,
      BinPacking bySize,
      RewriteOptions options) {
    this.table = table;
    this.bySize = bySize;
    this.options = options;
    if (asked == RowOrder.Kind.ZORDER) {
      optionKeys.addAll(Set.of(VAR_LENGTH_CONTRIBUTION, MAX_OUTPUT_SIZE));
    }

    byOverlap = options.flag(SELECT_BY_OVERLAP, true);
    if (!byOverlap && options.values().containsKey(MAX_OVERLAP_DEPTH)) {
      throw new IllegalArgumentException(
          "the option '" + MAX_OVERLAP_DEPTH + "' needs " + SELECT_BY_OVERLAP + "=true");
    }
    long target = bySize.targetFileSize();
    rules =
        new ClusteringRules(
            order,
            target,
            options.minFileSize(target),
            options.maxFileSize(target),
            options.number(
                SizeBasedFileRewritePlanner.MIN_INPUT_FILES,
                SizeBasedFileRewritePlanner.MIN_INPUT_FILES_DEFAULT),
            options.number(MAX_OVERLAP_DEPTH, MAX_OVERLAP_DEPTH_DEFAULT),
            options.maxFilesToRewrite(),
            table.sortOrders().stream()
                .filter(order::leads)
                .map(SortOrder::orderId)
                .collect(Collectors.toSet()));
  }

  @Override
  public List<List<FileScanTask>> groups(
      List<FileScanTask> files, BiConsumer<FileScanTask, String> why) {
    if (!byOverlap || options.rewriteAll()) {
      return bySize.groups(files, why);
    }
    PartitionMap<List<FileScanTask>> partitions = PartitionMap.create(table.specsById());
    for (FileScanTask task : files) {
      partitions
          .computeIfAbsent(task.file().specId(), task.file().partition(), ArrayList::new)
          .add(task);
    }
    List<List<FileScanTask>> chosen = new ArrayList<>();
    for (List<FileScanTask> partition : partitions.values()) {
      PartitionChoice choice = new PartitionChoice(partition, rules, this::deletesReason);
      choice.explain(why);
      chosen.addAll(choice.groups());
    }
    // Files of older specs are split anew, and together they leave fewer runs.
    return pack(
        partitions.size() > 1 ? List.of(chosen.stream().flatMap(List::stream).toList()) : chosen);
  }

  private Optional<String> deletesReason(FileScanTask file) {
    return bySize.hasTooManyDeletes(file) ? bySize.fault(file) : Optional.empty();
  }

  /** Keeps to the limits of a group. Within each, rows with equal keys stay oldest first. */
  private List<List<FileScanTask>> pack(List<List<FileScanTask>> chosen) {
    ListPacker<FileScanTask> packer =
        new ListPacker<>(
            PropertyUtil.propertyAsLong(
                options.values(),
                SizeBasedFileRewritePlanner.MAX_FILE_GROUP_SIZE_BYTES,
                SizeBasedFileRewritePlanner.MAX_FILE_GROUP_SIZE_BYTES_DEFAULT),
            1,
            false,
            PropertyUtil.propertyAsLong(
                options.values(),
                SizeBasedFileRewritePlanner.MAX_FILE_GROUP_INPUT_FILES,
                Long.MAX_VALUE));
    return chosen.stream()
        .flatMap(files -> packer.pack(files, FileScanTask::length).stream())
        .map(group -> group.stream().sorted(FilePlanner.OLDEST_FIRST).toList())
        .toList();
  }

  @Override
  public Set<String> optionKeys() {
    return optionKeys;
  }

  @Override
  public Set<Integer> measuredFields() {
    return byOverlap ? rules.order().fieldIds() : Set.of();
  }

  @Override
  public boolean alwaysGains() {
    return byOverlap;
  }

  @Override
  public boolean mixesColdFiles() {
    return true;
  }
}
