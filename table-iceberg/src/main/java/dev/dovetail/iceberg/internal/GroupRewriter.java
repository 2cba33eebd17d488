package dev.dovetail.iceberg.internal;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.EngineOptions;
import dev.dovetail.engine.FileGroup;
import dev.dovetail.engine.GroupEstimate;
import dev.dovetail.engine.GroupResult;
import dev.dovetail.engine.ProgressListener;
import dev.dovetail.engine.RewriteEngine;
import dev.dovetail.engine.WrittenFile;
import dev.dovetail.format.io.SourceFile;
import dev.dovetail.format.io.TargetFile;
import dev.dovetail.format.meta.RowGroup;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.OutputFileFactory;

/** Takes groups of a table's files through an engine of its own, to their replacements. */
public final class GroupRewriter implements GroupRunner {
  private static final String NO_GAIN = "rewriting it would not improve the file sizes";

  private final FileIO io;
  private final RewriteSpec spec;
  private final TableShape shape;
  private final OutputFileFactory outputNames;
  private final RewriteEngine engine;

  public GroupRewriter(Table table, RewriteSpec spec, EngineOptions options) {
    this.io = table.io();
    this.spec = spec;
    this.shape = new TableShape(table, spec);
    // Another rewriter may work for the same run, as on a retried task.
    this.outputNames =
        OutputFileFactory.builderFor(table, 0, ThreadLocalRandom.current().nextLong(Long.MAX_VALUE))
            .format(FileFormat.PARQUET)
            .operationId(spec.operationId())
            .build();
    this.engine = RewriteEngine.start(options);
  }

  /** What {@link #rewrite} would do, going by the files' footers. */
  public CompactionResult estimate(List<FileScanTask> files) throws IOException {
    Opened opened = new Opened(files);
    GroupEstimate estimate = engine.estimate(opened.files);
    List<Long> sizes = new ArrayList<>();
    long left = estimate.outputBytes();
    for (long count = estimate.outputFiles(); count > 0; count--) {
      long size = count == 1 ? left : Math.min(left, spec.options().targetFileSize());
      sizes.add(size);
      left -= size;
    }
    CompactionResult result = CompactionResult.of(estimate);
    return opened.improves(estimate.rewritten(), sizes)
        ? result
        : withoutGain(result, estimate.rewritten());
  }

  @Override
  public GroupOutcome rewrite(List<FileScanTask> files, ProgressListener progress)
      throws IOException {
    Opened opened = new Opened(files);
    return engine
        .rewriteAll(List.of(opened.files), progress, (group, result) -> opened.finish(result))
        .get(0);
  }

  @Override
  public void close() {
    engine.close();
  }

  private static CompactionResult withoutGain(CompactionResult discarded, List<SourceFile> inputs) {
    List<CompactionResult.Skipped> skipped = new ArrayList<>(discarded.skipped());
    inputs.forEach(input -> skipped.add(new CompactionResult.Skipped(input.name(), NO_GAIN)));
    return CompactionResult.skipping(skipped);
  }

  /** A group with its files found on the table's store. */
  private final class Opened {
    private final Map<String, String> outputLocations = new ConcurrentHashMap<>();
    private final Map<String, FileScanTask> tasks = new HashMap<>();
    private final StructLike partition;
    private final FileGroup files;

    Opened(List<FileScanTask> planned) throws IOException {
      partition = planned.get(0).file().partition();
      List<SourceFile> inputs = new ArrayList<>();
      for (FileScanTask task : planned) {
        SourceFile input = TableFiles.source(io, task.file());
        inputs.add(input);
        tasks.put(input.name(), task);
      }
      files =
          new FileGroup(
              inputs, spec.options(), new TablePolicy(shape, tasks), index -> newOutput());
    }

    boolean improves(List<SourceFile> inputs, List<Long> outputSizes) {
      return spec.goal()
          .isImprovedBy(
              inputs.stream().map(file -> Objects.requireNonNull(tasks.get(file.name()))).toList(),
              outputSizes);
    }

    private TargetFile newOutput() {
      OutputFile output =
          (shape.spec().isPartitioned()
                  ? outputNames.newOutputFile(shape.spec(), partition)
                  : outputNames.newOutputFile())
              .encryptingOutputFile();
      TargetFile target = TableFiles.target(io, output);
      outputLocations.put(target.name(), output.location());
      return target;
    }

    /** Checks what the engine wrote, and removes it again if it is no better than the inputs. */
    GroupOutcome finish(GroupResult rewrite) throws IOException {
      CompactionResult result = CompactionResult.of(rewrite);
      if (!improves(
          rewrite.rewritten(), rewrite.written().stream().map(WrittenFile::length).toList())) {
        for (WrittenFile written : rewrite.written()) {
          written.file().delete();
        }
        return new GroupOutcome(List.of(), List.of(), withoutGain(result, rewrite.rewritten()));
      }
      List<DataFile> replaced =
          rewrite.rewritten().stream()
              .map(file -> Objects.requireNonNull(tasks.get(file.name())).file())
              .toList();
      List<DataFile> added = rewrite.written().stream().map(this::entry).toList();
      // Iceberg only checks that a rewrite adds no rows: one that loses some would commit.
      if (rows(added) != rows(replaced)) {
        throw new IOException(
            "the files that replace "
                + replaced.get(0).location()
                + " and its group hold "
                + rows(added)
                + " rows instead of "
                + rows(replaced));
      }
      if (spec.verify()) {
        new ReadBack(io, shape.tableSchema()).requireSameRows(replaced, added);
      }
      return new GroupOutcome(replaced, added, result);
    }

    private DataFile entry(WrittenFile written) {
      return DataFiles.builder(shape.spec())
          .withPath(Objects.requireNonNull(outputLocations.get(written.file().name())))
          .withFormat(FileFormat.PARQUET)
          .withPartition(partition)
          .withFileSizeInBytes(written.length())
          .withMetrics(ManifestMetrics.of(written.footer(), shape.columns()))
          .withSplitOffsets(written.footer().rowGroups().stream().map(RowGroup::offset).toList())
          .build();
    }
  }

  private static long rows(List<DataFile> files) {
    return files.stream().mapToLong(DataFile::recordCount).sum();
  }
}
