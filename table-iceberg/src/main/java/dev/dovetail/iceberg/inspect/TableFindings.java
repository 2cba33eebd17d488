package dev.dovetail.iceberg.inspect;

import dev.dovetail.engine.WriteOptions;
import dev.dovetail.engine.inspect.FileSummary;
import dev.dovetail.engine.inspect.Finding;
import dev.dovetail.engine.inspect.Finding.Kind;
import dev.dovetail.engine.inspect.Remedy;
import dev.dovetail.format.meta.Compression;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.actions.BinPackRewriteFilePlanner;
import org.apache.iceberg.actions.RewriteDataFiles;
import org.apache.iceberg.actions.SizeBasedFileRewritePlanner;

/** What is wrong with a table's files, each with the options that make a compaction pick them. */
final class TableFindings {
  private static final Remedy REWRITE_ALL =
      Remedy.tableOption(SizeBasedFileRewritePlanner.REWRITE_ALL, "true");

  private static final Remedy REMOVE_DANGLING =
      Remedy.tableOption(RewriteDataFiles.REMOVE_DANGLING_DELETES, "true");

  private final Table table;
  private final WriteOptions write;
  private final long leastSize;
  private final long mostSize;
  private final List<Finding> findings = new ArrayList<>();

  /** The files that the remedies so far rewrite anyway. */
  private final Set<String> picked = new HashSet<>();

  TableFindings(Table table, WriteOptions write) {
    this.table = table;
    this.write = write;
    leastSize =
        (long) (write.targetFileSize() * SizeBasedFileRewritePlanner.MIN_FILE_SIZE_DEFAULT_RATIO);
    mostSize =
        (long) (write.targetFileSize() * SizeBasedFileRewritePlanner.MAX_FILE_SIZE_DEFAULT_RATIO);
  }

  boolean isSmall(FileScanTask task) {
    return task.file().fileSizeInBytes() < leastSize;
  }

  void checkManifests(Collection<List<FileScanTask>> partitions, List<String> danglingDeletes) {
    checkSmallFiles(partitions);
    List<FileScanTask> tasks = partitions.stream().flatMap(List::stream).toList();
    pick(
        Kind.OVERSIZED_FILES,
        "over " + Finding.size(mostSize),
        names(tasks, task -> task.file().fileSizeInBytes() > mostSize),
        Remedy.COMPACT);
    pick(
        Kind.DELETES,
        "every read has to apply delete files to them",
        names(tasks, task -> !task.deletes().isEmpty()),
        Remedy.tableOption(BinPackRewriteFilePlanner.DELETE_FILE_THRESHOLD, "1")
            .and(REMOVE_DANGLING));
    add(
        Kind.DANGLING_DELETES,
        "delete files that apply to no data file",
        danglingDeletes,
        REMOVE_DANGLING);
    addForRewrite(
        Kind.OLD_PARTITION_SPEC,
        "partitioned by an older spec than the table's",
        names(tasks, task -> task.file().specId() != table.spec().specId()),
        Remedy.COMPACT);
  }

  /** A small file is no fault if there is nothing to merge it with. */
  private void checkSmallFiles(Collection<List<FileScanTask>> partitions) {
    List<List<String>> crowds =
        partitions.stream()
            .map(partition -> names(partition, this::isSmall))
            .filter(small -> small.size() > 1)
            .toList();
    boolean tooFew =
        crowds.stream()
            .anyMatch(small -> small.size() < SizeBasedFileRewritePlanner.MIN_INPUT_FILES_DEFAULT);
    pick(
        Kind.SMALL_FILES,
        "under " + Finding.size(leastSize) + ", beside others in their partition",
        crowds.stream().flatMap(List::stream).toList(),
        tooFew
            ? Remedy.tableOption(SizeBasedFileRewritePlanner.MIN_INPUT_FILES, "2")
            : Remedy.COMPACT);
  }

  void checkFooters(TableFooters footers) {
    addForRewrite(
        Kind.DROPPED_COLUMNS,
        "they still store columns that the table has dropped",
        footers.withDroppedColumns(),
        Remedy.COMPACT);
    Compression codec = write.compression();
    if (codec != null) {
      addForRewrite(
          Kind.OTHER_CODEC,
          "not in the table's codec, " + codec.codec().label(),
          footers.tally().files().stream()
              .filter(file -> !Set.of(codec.codec()).containsAll(file.codecs()))
              .map(FileSummary::name)
              .toList(),
          Remedy.COMPACT);
    }
    for (Finding finding : footers.tally().findings()) {
      // Iceberg's own readers never look at page indexes, and the table's codec is found above.
      if (finding.kind() != Kind.MISSING_PAGE_INDEX
          && (finding.kind() != Kind.LEGACY_CODEC || codec == null)) {
        addForRewrite(
            finding.kind(),
            finding.message(),
            finding.files(),
            Objects.requireNonNull(finding.remedy()));
      }
    }
  }

  List<Finding> findings() {
    return findings;
  }

  private void pick(Kind kind, String message, List<String> files, Remedy remedy) {
    picked.addAll(files);
    add(kind, message, files, remedy);
  }

  /** For a fault that any rewrite mends, but for which the planner picks no file. */
  private void addForRewrite(Kind kind, String message, List<String> files, Remedy remedy) {
    add(kind, message, files, picked.containsAll(files) ? remedy : remedy.and(REWRITE_ALL));
  }

  private void add(Kind kind, String message, List<String> files, Remedy remedy) {
    if (!files.isEmpty()) {
      findings.add(new Finding(kind, message, files.stream().sorted().toList(), remedy));
    }
  }

  private static List<String> names(List<FileScanTask> tasks, Predicate<FileScanTask> test) {
    return tasks.stream().filter(test).map(task -> task.file().location()).toList();
  }
}
