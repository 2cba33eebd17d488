package dev.dovetail.engine.internal;

import dev.dovetail.engine.FileGroup;
import dev.dovetail.engine.GroupEstimate;
import dev.dovetail.engine.WriteOptions;
import dev.dovetail.format.io.SourceFile;
import dev.dovetail.format.meta.Compression;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.spi.ChunkPlan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Makes the cuts and tier choices of a rewrite from footers, taking output sizes to equal input's.
 */
public final class GroupEstimator {
  private record Cause(String tier, String reason) {}

  private final FileGroup group;
  private final Resources resources;
  private final Map<Cause, Long> bytesByCause = new LinkedHashMap<>();
  private long files;
  private long rowGroups;
  private long bytes;

  public GroupEstimator(FileGroup group, Resources resources) {
    this.group = group;
    this.resources = resources;
  }

  public GroupEstimate run() throws IOException {
    Compression compression = MainCodec.of(group, resources, true);
    // Footers cannot show that rows are in order, so a sort is taken to keep no row group.
    WriteOptions options =
        group.reordering() == null ? group.options() : withoutKeptRowGroups(group.options());
    List<SourceFile> rewritten = new ArrayList<>();
    long rows = 0;
    try (InputQueue inputs = new InputQueue(group, resources, true)) {
      for (Input first; (first = inputs.startNextKind()) != null; ) {
        ChunkPlanner planner =
            new ChunkPlanner(first.kind.shape(), group.options(), compression, resources.tiers());
        FileSizes sizes = FileSizes.of(options, first.kind);
        if (group.reordering() != null) {
          SortKeys.bind(group.reordering(), first.kind.shape());
        }
        SliceSource slices = SliceSource.of(first, inputs, options, compression);
        estimateKind(new RowGroupCutter(slices, sizes, planner), planner, sizes);
        rewritten.addAll(inputs.taken());
        rows += inputs.rowsTaken();
      }
      List<GroupEstimate.TierWork> work = new ArrayList<>();
      bytesByCause.forEach(
          (cause, size) -> work.add(new GroupEstimate.TierWork(cause.tier, cause.reason, size)));
      boolean emptyFile = files == 0 && !rewritten.isEmpty() && group.policy().keepsEmptyOutput();
      return new GroupEstimate(
          rewritten,
          inputs.skipped(),
          rows,
          inputs.rowGroupsTaken(),
          emptyFile ? 1 : files,
          rowGroups,
          bytes,
          work);
    }
  }

  private void estimateKind(RowGroupCutter cutter, ChunkPlanner planner, FileSizes sizes)
      throws IOException {
    long fileSize = 0;
    while (cutter.hasNext()) {
      RowGroupCut cut = cutter.next(fileSize, RowGroupPipeline.memoryForRowGroups(resources));
      long size = Math.max(1, cut.expectedSize());
      if (fileSize == 0 || sizes.endsBefore(fileSize, size, !cutter.hasNext())) {
        files++;
        fileSize = 0;
      }
      fileSize += size;
      bytes += size;
      rowGroups++;
      for (Column column : planner.columns()) {
        ChunkPlan plan = planner.estimate(cut, column);
        for (int i = 0; i < plan.pieces().size(); i++) {
          Tiers.Choice choice =
              group.reordering() == null
                  ? planner.choose(cut, plan, i)
                  : planner.chooseForGather(cut, plan);
          bytesByCause.merge(
              new Cause(choice.rewriter().name(), choice.offer().reason()),
              ChunkPlanner.bytesOf(plan.pieces().get(i)),
              Long::sum);
        }
      }
    }
  }

  private static WriteOptions withoutKeptRowGroups(WriteOptions options) {
    return WriteOptions.builder()
        .targetFileSize(options.targetFileSize())
        .rowGroupSize(options.rowGroupSize())
        .copyRowGroupsOver(Long.MAX_VALUE)
        .build();
  }
}
