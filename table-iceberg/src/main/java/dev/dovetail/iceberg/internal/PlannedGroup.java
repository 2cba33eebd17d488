package dev.dovetail.iceberg.internal;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.FileGroup;
import dev.dovetail.engine.GroupEstimate;
import dev.dovetail.engine.GroupResult;
import dev.dovetail.engine.RewriteEngine;
import dev.dovetail.engine.WriteOptions;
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
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.actions.RewriteFileGroup;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.util.DataFileSet;

/** One planned group of a partition's files, on its way through the engine to a replacement. */
public final class PlannedGroup {
  private static final String NO_GAIN = "rewriting it would not improve the file sizes";

  /** What all groups of a run share. */
  public record Job(
      Table table,
      TableShape shape,
      WriteOptions options,
      NanCounts nanCounts,
      SizeGoal goal,
      String operationId,
      boolean verify) {}

  /** What became of a group, and what to commit for it. */
  public record Outcome(CompactionResult result, Optional<RewriteFileGroup> replacement) {}

  private final Job job;
  private final RewriteFileGroup planned;
  private final StructLike partition;

  public PlannedGroup(Job job, RewriteFileGroup planned) {
    this.job = job;
    this.planned = planned;
    this.partition = planned.fileScanTasks().get(0).file().partition();
  }

  public long inputBytes() {
    return planned.inputFilesSizeInBytes();
  }

  public CompactionResult estimate(RewriteEngine engine) throws IOException {
    GroupEstimate estimate = engine.estimate(open().files());
    List<Long> sizes = new ArrayList<>();
    long left = estimate.outputBytes();
    for (long files = estimate.outputFiles(); files > 0; files--) {
      long size = files == 1 ? left : Math.min(left, job.options().targetFileSize());
      sizes.add(size);
      left -= size;
    }
    CompactionResult result = CompactionResult.of(estimate);
    return improves(estimate.rewritten(), sizes)
        ? result
        : withoutGain(result, estimate.rewritten());
  }

  public Opened open() throws IOException {
    return new Opened();
  }

  private boolean improves(List<SourceFile> inputs, List<Long> outputSizes) {
    return job.goal().isImprovedBy(inputs.stream().map(SourceFile::length).toList(), outputSizes);
  }

  private static CompactionResult withoutGain(CompactionResult discarded, List<SourceFile> inputs) {
    List<CompactionResult.Skipped> skipped = new ArrayList<>(discarded.skipped());
    inputs.forEach(input -> skipped.add(new CompactionResult.Skipped(input.name(), NO_GAIN)));
    return CompactionResult.skipping(skipped);
  }

  /** The group with its files found on the table's store. */
  public final class Opened {
    private final FileIO io = job.table().io();
    private final Map<String, String> outputLocations = new ConcurrentHashMap<>();
    private final OutputFileFactory outputNames =
        OutputFileFactory.builderFor(job.table(), planned.info().globalIndex(), 0)
            .format(FileFormat.PARQUET)
            .operationId(job.operationId())
            .build();
    private final FileGroup files;

    private Opened() throws IOException {
      List<SourceFile> inputs = new ArrayList<>();
      Map<String, DataFile> entries = new HashMap<>();
      for (FileScanTask task : planned.fileScanTasks()) {
        SourceFile input = TableFiles.source(io, task.file());
        inputs.add(input);
        entries.put(input.name(), task.file());
      }
      files =
          new FileGroup(
              inputs,
              job.options(),
              new TablePolicy(job.shape(), job.nanCounts(), entries),
              index -> newOutput());
    }

    public FileGroup files() {
      return files;
    }

    private TargetFile newOutput() {
      PartitionSpec spec = job.shape().spec();
      OutputFile output =
          (spec.isPartitioned()
                  ? outputNames.newOutputFile(spec, partition)
                  : outputNames.newOutputFile())
              .encryptingOutputFile();
      TargetFile target = TableFiles.target(io, output);
      outputLocations.put(target.name(), output.location());
      return target;
    }

    /** Checks what the engine wrote, and removes it again if it is no better than the inputs. */
    public Outcome finish(GroupResult rewrite) throws IOException {
      CompactionResult result = CompactionResult.of(rewrite);
      if (!improves(
          rewrite.rewritten(), rewrite.written().stream().map(WrittenFile::length).toList())) {
        for (WrittenFile written : rewrite.written()) {
          written.file().delete();
        }
        return new Outcome(withoutGain(result, rewrite.rewritten()), Optional.empty());
      }
      List<FileScanTask> tasks = tasksOf(rewrite.rewritten());
      List<DataFile> replaced = tasks.stream().map(FileScanTask::file).toList();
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
      if (job.verify()) {
        new ReadBack(io, job.shape().tableSchema()).requireSameRows(replaced, added);
      }
      RewriteFileGroup replacement = FilePlanner.withTasks(planned, tasks);
      replacement.setOutputFiles(DataFileSet.of(added));
      return new Outcome(result, Optional.of(replacement));
    }

    private List<FileScanTask> tasksOf(List<SourceFile> rewritten) {
      Set<String> names = rewritten.stream().map(SourceFile::name).collect(Collectors.toSet());
      return IntStream.range(0, files.inputs().size())
          .filter(i -> names.contains(files.inputs().get(i).name()))
          .mapToObj(planned.fileScanTasks()::get)
          .toList();
    }

    private DataFile entry(WrittenFile written) {
      return DataFiles.builder(job.shape().spec())
          .withPath(Objects.requireNonNull(outputLocations.get(written.file().name())))
          .withFormat(FileFormat.PARQUET)
          .withPartition(partition)
          .withFileSizeInBytes(written.length())
          .withMetrics(ManifestMetrics.of(written.footer(), job.shape().columns()))
          .withSplitOffsets(written.footer().rowGroups().stream().map(RowGroup::offset).toList())
          .build();
    }
  }

  private static long rows(List<DataFile> files) {
    return files.stream().mapToLong(DataFile::recordCount).sum();
  }
}
