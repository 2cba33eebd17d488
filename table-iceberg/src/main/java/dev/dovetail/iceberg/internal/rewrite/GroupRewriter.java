package dev.dovetail.iceberg.internal.rewrite;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.EngineOptions;
import dev.dovetail.engine.FileGroup;
import dev.dovetail.engine.GroupEstimate;
import dev.dovetail.engine.GroupResult;
import dev.dovetail.engine.ProgressListener;
import dev.dovetail.engine.Reordering;
import dev.dovetail.engine.RewriteEngine;
import dev.dovetail.engine.WrittenFile;
import dev.dovetail.engine.internal.OutputFiles;
import dev.dovetail.format.io.SourceFile;
import dev.dovetail.format.io.TargetFile;
import dev.dovetail.iceberg.internal.plan.FileEdit;
import dev.dovetail.iceberg.internal.plan.RewriteSpec;
import dev.dovetail.iceberg.internal.plan.TableShape;
import dev.dovetail.iceberg.internal.read.DataFileOpener;
import dev.dovetail.iceberg.internal.read.FileConverter;
import dev.dovetail.iceberg.internal.read.TableReader;
import dev.dovetail.iceberg.internal.sort.Sorting;
import dev.dovetail.iceberg.internal.verify.ReadBack;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/** Takes groups of a table's files through an engine of its own, to their replacements. */
public final class GroupRewriter implements GroupRunner {
  private static final String NO_GAIN = "rewriting it would not improve the file sizes";

  private final Table table;
  private final RewriteSpec spec;
  private final TableShape shape;
  private final @Nullable ColumnNulling nulling;
  private final EngineOptions options;
  private final FileConverter converter;
  private final VariantShredding shredding;
  private final @Nullable ReadBack readBack;
  private final RewriteEngine engine;

  public GroupRewriter(Table table, RewriteSpec spec, EngineOptions options) {
    this.table = table;
    this.spec = spec;
    this.shape = new TableShape(table, spec);
    this.nulling =
        spec.edit() instanceof FileEdit.Expire edit ? new ColumnNulling(shape, edit) : null;
    this.options = options;
    this.converter = new FileConverter(new TableReader(table), spec.options(), options);
    this.shredding = new VariantShredding(table, shape.tableSchema(), options);
    this.readBack = spec.verify() ? new ReadBack(table, shape.tableSchema(), options) : null;
    this.engine = RewriteEngine.start(options);
  }

  /** What {@link #rewrite} would do, going by the files' footers and deletes. */
  public CompactionResult estimate(List<FileScanTask> files) throws IOException {
    try (DataFileOpener opener = new DataFileOpener(table, shape, converter, options, true)) {
      return estimate(files, new GroupInputs(table, shape, files, opener, engine, nulling));
    }
  }

  private CompactionResult estimate(List<FileScanTask> files, GroupInputs inputs)
      throws IOException {
    List<CompactionResult> results = new ArrayList<>();
    List<SourceFile> rewritten = new ArrayList<>();
    List<Long> sizes = new ArrayList<>();
    for (FileGroup part : parts(files, inputs, newOutputs(files))) {
      GroupEstimate estimate = inputs.complete(engine.estimate(part), spec.options());
      results.add(CompactionResult.of(estimate));
      rewritten.addAll(estimate.rewritten());
      long left = estimate.outputBytes();
      for (long count = estimate.outputFiles(); count > 0; count--) {
        long size = count == 1 ? left : Math.min(left, spec.options().targetFileSize());
        sizes.add(size);
        left -= size;
      }
    }
    CompactionResult result = CompactionResult.sum(results);
    return inputs.withLocations(
        spec.goal().isImprovedBy(inputs.tasks(rewritten), sizes)
            ? result
            : withoutGain(result, rewritten));
  }

  @Override
  public GroupOutcome rewrite(List<FileScanTask> files, ProgressListener progress)
      throws IOException {
    try (DataFileOpener opener = new DataFileOpener(table, shape, converter, options, false)) {
      return rewrite(
          files, new GroupInputs(table, shape, files, opener, engine, nulling), progress);
    }
  }

  private GroupOutcome rewrite(
      List<FileScanTask> files, GroupInputs inputs, ProgressListener progress) throws IOException {
    GroupOutputs outputs = newOutputs(files);
    List<GroupResult> results =
        engine.rewriteAll(parts(files, inputs, outputs), progress, (part, result) -> result);
    List<WrittenFile> written =
        results.stream().flatMap(result -> result.written().stream()).toList();
    try {
      return finish(results, written, inputs, outputs);
    } catch (IOException | RuntimeException | Error failure) {
      OutputFiles.deleteAfter(failure, written.stream().map(WrittenFile::file).toList());
      throw failure;
    }
  }

  /** For a group that is spread over many JVMs. It works while this rewriter is open. */
  public GroupShuffle shuffle() {
    return new GroupShuffle(
        table,
        spec,
        shape,
        engine,
        () -> new DataFileOpener(table, shape, converter, options, false),
        nulling,
        shredding);
  }

  @Override
  public void close() {
    engine.close();
  }

  private GroupOutputs newOutputs(List<FileScanTask> files) {
    return new GroupOutputs(table, shape, spec, FileStyle.of(table, spec, files));
  }

  /** One for each partition of the output spec or, where only the rows tell, one that is split. */
  private List<FileGroup> parts(List<FileScanTask> files, GroupInputs inputs, GroupOutputs outputs)
      throws IOException {
    Sorting sorting = spec.sorting();
    List<FileGroup> parts = new ArrayList<>();
    for (ImpliedPartitions.Part part : ImpliedPartitions.of(files, shape.spec())) {
      FileGroup group =
          fileGroup(part.tasks(), inputs, outputs, n -> outputs.newFile(part.partition()));
      parts.add(sorting == null ? group : group.withReordering(sorting.reordering()));
    }
    if (parts.isEmpty()) {
      RowPartitions partitions = new RowPartitions(shape);
      Reordering.BucketFiles targets = (bucket, n) -> outputs.newFile(partitions.partition(bucket));
      parts.add(
          fileGroup(files, inputs, outputs, n -> targets.get(0, n))
              .withReordering(
                  sorting == null
                      ? Reordering.into(partitions, targets)
                      : sorting
                          .reordering()
                          .withSplit(new Reordering.ByValue(partitions, targets))));
    }
    return parts;
  }

  private static FileGroup fileGroup(
      List<FileScanTask> files,
      GroupInputs inputs,
      GroupOutputs outputs,
      IntFunction<TargetFile> targets) {
    return new FileGroup(inputs.sources(files), outputs.options(), inputs.policy(), targets);
  }

  /** Checks what the engine wrote, and removes it again if it is no better than the inputs. */
  private GroupOutcome finish(
      List<GroupResult> parts, List<WrittenFile> written, GroupInputs inputs, GroupOutputs outputs)
      throws IOException {
    CompactionResult result =
        CompactionResult.sum(parts.stream().map(CompactionResult::of).toList());
    List<SourceFile> rewritten = parts.stream().flatMap(part -> part.rewritten().stream()).toList();
    List<FileScanTask> tasks = inputs.tasks(rewritten);
    List<DataFile> replaced = tasks.stream().map(FileScanTask::file).toList();
    GroupOutcome outcome =
        shredding.apply(
            new GroupOutcome(
                replaced,
                written.stream().map(outputs::entry).toList(),
                inputs.withLocations(result)),
            outputs.options());
    List<DataFile> added = outcome.added();
    boolean kept = false;
    try {
      if (!spec.goal()
          .isImprovedBy(tasks, added.stream().map(DataFile::fileSizeInBytes).toList())) {
        return new GroupOutcome(
            List.of(), List.of(), inputs.withLocations(withoutGain(result, rewritten)));
      }
      inputs.requireSameRowCount(replaced, added);
      if (readBack != null) {
        readBack.requireSameRows(tasks, added);
      }
      kept = true;
      return outcome;
    } finally {
      if (!kept) {
        NewFiles.remove(table.io(), added.stream().map(DataFile::location).toList());
      }
    }
  }

  private static CompactionResult withoutGain(CompactionResult discarded, List<SourceFile> inputs) {
    List<CompactionResult.Skipped> skipped = new ArrayList<>(discarded.skipped());
    inputs.forEach(input -> skipped.add(new CompactionResult.Skipped(input.name(), NO_GAIN)));
    return CompactionResult.skipping(skipped);
  }
}
