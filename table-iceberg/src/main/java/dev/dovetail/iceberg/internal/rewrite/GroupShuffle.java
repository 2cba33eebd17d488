package dev.dovetail.iceberg.internal.rewrite;

import dev.dovetail.engine.Admission;
import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.FileGroup;
import dev.dovetail.engine.GroupResult;
import dev.dovetail.engine.ProgressListener;
import dev.dovetail.engine.Reordering;
import dev.dovetail.engine.RewriteEngine;
import dev.dovetail.engine.SpillFolder;
import dev.dovetail.engine.WriteOptions;
import dev.dovetail.engine.WrittenFile;
import dev.dovetail.format.io.LocalSourceFile;
import dev.dovetail.format.io.SourceFile;
import dev.dovetail.format.io.TargetFile;
import dev.dovetail.format.order.KeySample;
import dev.dovetail.iceberg.internal.plan.RewriteSpec;
import dev.dovetail.iceberg.internal.plan.TableShape;
import dev.dovetail.iceberg.internal.read.DataFileOpener;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.StructLikeMap;
import org.jspecify.annotations.Nullable;

/**
 * The steps by which many JVMs sort one group, or split it over partitions. Each scatters some of
 * the files into fragments; the caller moves those; and each destination gathers its own into data
 * files. A row's destination depends on its values alone, so any step can be repeated.
 */
public final class GroupShuffle {
  /**
   * Where rows go.
   *
   * @param sample of a whole group within one partition, to cut its order into ranges; null to give
   *     each destination whole partitions
   * @param style of the whole group
   */
  public record Routing(int destinations, @Nullable KeySample sample, FileStyle style)
      implements Serializable {}

  /** Live rows of one partition, as a temporary Parquet file with the columns of the new files. */
  public record Fragment(int destination, StructLike partition, Path file) {}

  /**
   * Fragments, in the order of their rows.
   *
   * @param taken names and counts the files whose rows they hold, and adds none
   */
  public record Scattered(List<Fragment> fragments, GroupOutcome taken) {}

  private final Table table;
  private final RewriteSpec spec;
  private final TableShape shape;
  private final RewriteEngine engine;
  private final Supplier<DataFileOpener> openers;
  private final @Nullable ColumnNulling nulling;
  private final VariantShredding shredding;

  GroupShuffle(
      Table table,
      RewriteSpec spec,
      TableShape shape,
      RewriteEngine engine,
      Supplier<DataFileOpener> openers,
      @Nullable ColumnNulling nulling,
      VariantShredding shredding) {
    this.table = table;
    this.spec = spec;
    this.shape = shape;
    this.engine = engine;
    this.openers = openers;
    this.nulling = nulling;
    this.shredding = shredding;
  }

  /**
   * Samples the keys of some files, no more densely than the union of all samples will need.
   *
   * @param groupRows the rows of the whole group
   */
  public KeySample sample(List<FileScanTask> files, long groupRows) throws IOException {
    try (DataFileOpener opener = openers.get()) {
      GroupInputs inputs = new GroupInputs(table, shape, files, opener, engine, nulling);
      KeySample sample = engine.sample(reading(files, inputs, order()));
      return KeySample.union(List.of(new KeySample(groupRows), sample));
    }
  }

  public Scattered scatter(List<FileScanTask> files, Routing routing, SpillFolder folder)
      throws IOException {
    Path stem = folder.newPath();
    Reordering.BucketFiles targets =
        (bucket, n) -> SpillFolder.target(stem.resolveSibling(n + "-" + stem.getFileName()));
    Reordering split;
    Function<WrittenFile, Fragment> fragmentOf;
    if (routing.sample == null) {
      RowPartitions partitions = new RowPartitions(shape);
      split = Reordering.into(partitions, targets);
      fragmentOf =
          file -> {
            StructLike partition = partitions.partition(file.bucket());
            // Unlike that of the values, the hash of this text is the same in every JVM.
            int hash = shape.spec().partitionToPath(partition).hashCode();
            return new Fragment(
                Math.floorMod(hash, routing.destinations), partition, Path.of(file.file().name()));
          };
    } else {
      StructLike partition = ImpliedPartitions.of(files, shape.spec()).get(0).partition();
      split =
          order()
              .withSample(routing.sample)
              .withSplit(new Reordering.ByRange(routing.destinations, targets));
      fragmentOf = file -> new Fragment(file.bucket(), partition, Path.of(file.file().name()));
    }

    try (DataFileOpener opener = openers.get()) {
      GroupInputs inputs = new GroupInputs(table, shape, files, opener, engine, nulling);
      GroupResult result = engine.rewrite(reading(files, inputs, split), ProgressListener.NONE);
      List<DataFile> taken =
          inputs.tasks(result.rewritten()).stream().map(FileScanTask::file).toList();
      CompactionResult counts = CompactionResult.of(result);
      inputs.requireRowCount(taken, counts.after().rows());
      return new Scattered(
          result.written().stream().map(fragmentOf).toList(),
          new GroupOutcome(taken, List.of(), inputSide(inputs.withLocations(counts))));
    }
  }

  /**
   * Writes data files, and replaces none.
   *
   * @param fragments all of one destination, in the order of the files that they came from
   */
  public GroupOutcome gather(List<Fragment> fragments, Routing routing) throws IOException {
    Map<StructLike, List<SourceFile>> partitions =
        StructLikeMap.create(shape.spec().partitionType());
    for (Fragment fragment : fragments) {
      partitions
          .computeIfAbsent(fragment.partition, key -> new ArrayList<>())
          .add(LocalSourceFile.of(fragment.file));
    }
    GroupOutputs outputs = new GroupOutputs(table, shape, spec, routing.style);
    List<FileGroup> groups = new ArrayList<>();
    partitions.forEach(
        (partition, files) ->
            groups.add(gathering(files, routing, n -> outputs.newFile(partition))));
    List<GroupOutcome> parts =
        engine.rewriteAll(
            groups,
            ProgressListener.NONE,
            (group, result) ->
                new GroupOutcome(
                    List.of(),
                    result.written().stream().map(outputs::entry).toList(),
                    outputSide(CompactionResult.of(result))));
    return shredding.apply(GroupOutcome.sum(parts), outputs.options());
  }

  /** Adds up what was scattered and gathered, if the move between them kept every row. */
  public static GroupOutcome join(List<GroupOutcome> steps) throws IOException {
    GroupOutcome all = GroupOutcome.sum(steps);
    long scattered = all.result().before().rows();
    long gathered = all.added().stream().mapToLong(DataFile::recordCount).sum();
    if (gathered != scattered) {
      throw new IOException("a shuffle of " + scattered + " rows delivered " + gathered);
    }
    return all;
  }

  private FileGroup gathering(
      List<SourceFile> files, Routing routing, IntFunction<TargetFile> targets) {
    WriteOptions options = routing.style.options();
    Reordering reordering = spec.sorting() == null ? null : order();
    if (routing.sample != null) {
      long bytes = files.stream().mapToLong(SourceFile::length).sum();
      options = options.withTargetFileSize(spec.targetWithoutRemainder(bytes));
      reordering = order().withSample(routing.sample);
    }
    return new FileGroup(
        files,
        options,
        file -> Admission.Rewrite.sameColumns(shape, Set.of()),
        targets,
        reordering);
  }

  private FileGroup reading(List<FileScanTask> files, GroupInputs inputs, Reordering reordering) {
    return new FileGroup(
        inputs.sources(files),
        spec.options(),
        inputs.policy(),
        n -> {
          throw new IllegalStateException("a sample writes nothing, and a split names its files");
        },
        reordering);
  }

  private Reordering order() {
    return Objects.requireNonNull(spec.sorting()).reordering();
  }

  /** Fragments count on neither side. */
  private static CompactionResult inputSide(CompactionResult result) {
    return totals(result.before(), CompactionResult.NOTHING.after(), result.bytesByTier())
        .withSkipped(result.skipped());
  }

  private static CompactionResult outputSide(CompactionResult result) {
    return totals(CompactionResult.NOTHING.before(), result.after(), Map.of());
  }

  private static CompactionResult totals(
      CompactionResult.Totals before,
      CompactionResult.Totals after,
      Map<String, Long> bytesByTier) {
    return new CompactionResult(
        before, after, bytesByTier, List.of(), List.of(), List.of(), List.of(), List.of(), 0);
  }
}
