package dev.dovetail.iceberg.internal.plan;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.actions.BinPackRewriteFilePlanner;
import org.apache.iceberg.actions.ImmutableRewriteDataFiles;
import org.apache.iceberg.actions.RewriteFileGroup;
import org.apache.iceberg.expressions.Expressions;

/**
 * The choice of files by size and deletes. Iceberg's own planner makes it, and this explains it.
 */
public final class BinPacking extends BinPackRewriteFilePlanner implements FileSelection {
  private final long targetFileSize;
  private final RewriteOptions options;

  BinPacking(Table table, RewriteOptions options, long targetFileSize) {
    super(table, Expressions.alwaysTrue(), null, true);
    this.options = options;
    this.targetFileSize = targetFileSize;
    Map<String, String> values = new HashMap<>(options.values());
    values.put(TARGET_FILE_SIZE_BYTES, Long.toString(targetFileSize));
    init(values);
  }

  /** Groups keep the order of the files. */
  @Override
  public List<List<FileScanTask>> groups(
      List<FileScanTask> files, BiConsumer<FileScanTask, String> why) {
    List<List<FileScanTask>> groups = new ArrayList<>();
    planFileGroups(files).forEach(groups::add);
    Set<FileScanTask> picked = Collections.newSetFromMap(new IdentityHashMap<>());
    groups.forEach(picked::addAll);
    for (FileScanTask file : files) {
      why.accept(
          file,
          picked.contains(file)
              ? fault(file).orElse("rewrite-all is set")
              : fault(file).isPresent()
                  ? "its group has fewer files than min-input-files, and no more bytes than the target"
                  : file.deletes().isEmpty()
                      ? "its size is within the range"
                      : "its size is within the range, and its deletes are below both thresholds");
    }
    return groups;
  }

  /** What makes a file a candidate, if anything does. */
  public Optional<String> fault(FileScanTask file) {
    if (hasTooManyDeletes(file)) {
      return Optional.of("its deletes reach delete-file-threshold or delete-ratio-threshold");
    }
    if (!outsideDesiredFileSizeRange(file)) {
      return Optional.empty();
    }
    return Optional.of(
        file.length() < targetFileSize
            ? "it is smaller than min-file-size-bytes"
            : "it is larger than max-file-size-bytes");
  }

  /** Not asked of an oversized file, which is rewritten in any case. */
  public boolean hasTooManyDeletes(FileScanTask file) {
    List<FileScanTask> alone = List.of(file);
    return !tooMuchContent(alone) && filterFileGroups(List.of(alone)).iterator().hasNext();
  }

  public long targetFileSize() {
    return targetFileSize;
  }

  SizeGoal goal(boolean alwaysGains) {
    return new SizeGoal(
        options.minFileSize(targetFileSize),
        options.maxFileSize(targetFileSize),
        outputSpecId(),
        alwaysGains || options.picksEveryFile());
  }

  RewriteFileGroup describe(
      List<FileScanTask> files, StructLike partition, int index, int indexInPartition) {
    long bytes = inputSize(files);
    return new RewriteFileGroup(
        ImmutableRewriteDataFiles.FileGroupInfo.builder()
            .globalIndex(index)
            .partitionIndex(indexInPartition)
            .partition(partition)
            .build(),
        files,
        outputSpecId(),
        writeMaxFileSize(),
        inputSplitSize(bytes),
        expectedOutputFiles(bytes));
  }
}
