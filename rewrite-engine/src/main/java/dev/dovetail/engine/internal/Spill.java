package dev.dovetail.engine.internal;

import dev.dovetail.engine.Admission;
import dev.dovetail.engine.FileGroup;
import dev.dovetail.engine.OutputShape;
import dev.dovetail.engine.ProgressListener;
import dev.dovetail.engine.SpillFolder;
import dev.dovetail.engine.WriteOptions;
import dev.dovetail.engine.WrittenFile;
import dev.dovetail.format.io.LocalSourceFile;
import dev.dovetail.format.io.SourceFile;
import dev.dovetail.format.io.TargetFile;
import dev.dovetail.format.meta.Codec;
import dev.dovetail.format.meta.Compression;
import dev.dovetail.format.read.ParquetFile;
import dev.dovetail.format.write.PageLimits;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;

/**
 * Turns parts that exceed memory into sorted runs, few enough of which overlap for one merge. New
 * runs are temporary Parquet files. Only neighbours are joined, so equal rows keep their order.
 */
final class Spill implements Closeable {
  private static final Compression QUICK = Compression.of(Codec.LZ4_RAW);

  /** A merge reads a few pages of a row group at a time, and its dictionary with each. */
  private static final int PAGE_BYTES = 128 << 10;

  private static final int PAGE_ROWS = 8192;
  private static final int LARGEST_DICTIONARY = 32 << 20;
  private static final int ROW_GROUPS_PER_BATCH = 16;

  private final FileGroup group;
  private final Input.Kind kind;
  private final BatchSorter sorter;
  private final SortParts parts;
  private final ProgressListener progress;
  private final SpillFolder folder;
  private final Map<SourceFile, TargetFile> files = new HashMap<>();

  /** Fills the files of a new run. */
  private interface Writer {
    void writeTo(SortOutput output) throws IOException;
  }

  Spill(
      FileGroup group,
      OutputShape shape,
      BatchSorter sorter,
      SortParts parts,
      ProgressListener progress) {
    this.group = group;
    this.kind = new Input.Kind(new SpillShape(shape), false);
    this.sorter = sorter;
    this.parts = parts;
    this.progress = progress;
    this.folder = new SpillFolder(sorter.resources().options());
  }

  static boolean canMerge(List<Extent> extents) {
    return extents.stream().allMatch(Extent::isSorted)
        && Extent.depth(extents) <= SortBudget.FAN_IN;
  }

  List<Extent> runs(List<Extent> extents) throws IOException {
    List<Extent> runs = sortBatches(extents);
    while (!canMerge(runs)) {
      runs = mergeNeighbours(runs);
    }
    return runs;
  }

  /** Sorted parts stay where they are, unless they are small or each read of them is a request. */
  private List<Extent> sortBatches(List<Extent> extents) throws IOException {
    List<Extent> runs = new ArrayList<>();
    List<SortPart> batch = new ArrayList<>();
    double capacity = (double) sorter.budget().batch();
    double room = capacity;
    for (Extent extent : extents) {
      SortPart part = extent.part();
      if (extent.isSorted() && extent.isLocal() && part.weight() >= capacity / SortBudget.FAN_IN) {
        flush(batch, runs);
        room = capacity;
        runs.add(extent);
        continue;
      }
      for (long taken = 0; taken < part.rowCount(); ) {
        long fitting = part.rowsIn(room - part.weightOf(0));
        long rows = Math.min(part.rowCount() - taken, Math.max(batch.isEmpty() ? 1 : 0, fitting));
        if (rows > 0) {
          batch.add(part.slice(taken, taken + rows));
          room -= part.weightOf(rows);
          taken += rows;
        }
        if (taken < part.rowCount()) {
          flush(batch, runs);
          room = capacity;
        }
      }
    }
    flush(batch, runs);
    return runs;
  }

  private void flush(List<SortPart> batch, List<Extent> runs) throws IOException {
    if (!batch.isEmpty()) {
      runs.addAll(write(batch, output -> output.writeAll(sorter.sort(batch))));
      progress.advance((long) SortPart.sum(batch, SortPart::inputBytes));
      batch.clear();
    }
  }

  /** A chain of parts that each follow the one before counts as one run. */
  private List<Extent> mergeNeighbours(List<Extent> runs) throws IOException {
    List<Extent> merged = new ArrayList<>();
    for (int first = 0, end; first < runs.size(); first = end) {
      int chains = 1;
      for (end = first + 1; end < runs.size(); end++) {
        if (!runs.get(end).follows(runs.get(end - 1))) {
          if (chains == SortBudget.FAN_IN) {
            break;
          }
          chains++;
        }
      }
      List<Extent> some = runs.subList(first, end);
      merged.addAll(
          chains == 1 ? some : write(Extent.parts(some), new RunMerge(some, sorter)::writeTo));
    }
    deleteAllBut(merged);
    return merged;
  }

  private void deleteAllBut(List<Extent> needed) throws IOException {
    Set<SourceFile> unused = new HashSet<>(files.keySet());
    needed.forEach(extent -> unused.remove(extent.part().input().file));
    for (SourceFile file : unused) {
      Objects.requireNonNull(files.remove(file)).delete();
    }
  }

  private List<Extent> write(List<SortPart> sources, Writer writer) throws IOException {
    long dictionaryBytes = sorter.budget().batch() / SortBudget.FAN_IN / 2;
    WriteOptions options =
        WriteOptions.builder()
            .targetFileSize(Long.MAX_VALUE / 4)
            .rowGroupSize(sorter.budget().batch() / ROW_GROUPS_PER_BATCH)
            .pageLimits(
                new PageLimits(
                    PAGE_BYTES, PAGE_ROWS, (int) Math.min(LARGEST_DICTIONARY, dictionaryBytes)))
            .build();
    Path stem = folder.newPath();
    IntFunction<Path> paths = n -> stem.resolveSibling(n + "-" + stem.getFileName());
    OutputFiles outputs =
        new OutputFiles(
            new FileGroup(
                List.of(), options, group.policy(), n -> SpillFolder.target(paths.apply(n))),
            QUICK);
    ChunkPlanner planner =
        new ChunkPlanner(kind.shape(), options, QUICK, sorter.resources().tiers());
    List<WrittenFile> written;
    try {
      KindOutput target = new KindOutput(kind, options, planner, outputs);
      writer.writeTo(new SortOutput(target, false, sorter, bytes -> {}));
      written = outputs.finishKind();
    } catch (IOException | RuntimeException | Error failure) {
      outputs.discardAfter(failure);
      throw failure;
    }
    double inputPerRow =
        SortPart.sum(sources, SortPart::inputBytes) / (double) SortPart.rowCount(sources);
    List<SortPart> run = new ArrayList<>();
    for (int n = 0; n < written.size(); n++) {
      SourceFile file = LocalSourceFile.of(paths.apply(n));
      files.put(file, written.get(n).file());
      Input input =
          new Input(ParquetFile.open(file), Admission.Rewrite.sameColumns(kind.shape(), Set.of()));
      run.addAll(parts.ofSpilled(input, RowSlice.allOf(input, options, QUICK), inputPerRow));
    }
    List<Extent> extents = sorter.survey(run, false);
    if (!extents.stream().allMatch(Extent::isSorted)) {
      throw new IllegalStateException("the same values gave different keys or buckets");
    }
    return extents;
  }

  @Override
  public void close() throws IOException {
    folder.close();
  }
}
