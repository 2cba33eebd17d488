package dev.dovetail.engine.internal;

import dev.dovetail.engine.FileGroup;
import dev.dovetail.engine.OutputShape;
import dev.dovetail.engine.Reordering;
import dev.dovetail.format.meta.Compression;
import dev.dovetail.format.order.KeySample;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;

/**
 * Reorders the inputs of one kind. What is in order and overlaps nothing is copied, what fits in
 * memory is sorted there, and the rest is merged from sorted runs.
 */
final class KindSort {
  /** The share of progress that rows make by being spilled. */
  private static final double SPILLING = 0.5;

  private final FileGroup group;
  private final Reordering reordering;
  private final Input.Kind kind;
  private final Compression compression;
  private final BatchSorter sorter;
  private final SortParts partMaker;
  private final List<SortPart> parts = new ArrayList<>();
  private final ChunkModels models = new ChunkModels();
  private final OutputShape.FooterKeys footerKeys;

  /** Takes in the queue's current kind, by its footers. */
  KindSort(
      FileGroup group, Input first, InputQueue inputs, Compression compression, Resources resources)
      throws IOException {
    this.group = group;
    this.reordering = Objects.requireNonNull(group.reordering());
    this.kind = first.kind;
    this.compression = compression;
    OutputShape shape = kind.shape();
    SortBudget budget =
        SortBudget.of(resources.options().memory(), shape.schema().columns().size());
    SortKeys keys = new SortKeys(reordering, shape);
    sorter = new BatchSorter(keys, new PartReader(shape, budget, resources), budget, resources);
    partMaker = new SortParts(shape, budget, keys.memoryPerRow(), resources);
    footerKeys = shape.newFooterKeys();
    footerKeys.reorder();
    for (Input input = first; input != null; input = inputs.next()) {
      List<RowSlice> slices = RowSlice.allOf(input, group.options(), compression);
      parts.addAll(partMaker.ofInput(input, slices));
      slices.forEach(models::add);
      footerKeys.add(input.file.footer());
    }
  }

  /** With this much, no row is spilled. */
  long memoryWanted() {
    return SortBudget.memoryFor(SortPart.sum(parts, SortPart::weight));
  }

  /**
   * One of several samples that will be joined. If all picked the same positions, inputs that are
   * each sorted would all give the same few keys.
   */
  KeySample sample() throws IOException {
    long name = parts.isEmpty() ? 0 : parts.get(0).input().file.name().hashCode();
    return sorter.keys().sample(parts, sorter.reader(), name << Integer.SIZE);
  }

  void run(OutputFiles files, RowGroupPipeline.Listener listener) throws IOException {
    if (parts.isEmpty()) {
      return;
    }
    sorter.keys().rankBy(parts, sorter.reader());
    files.startReordered(footerKeys, sorter.keys().order());
    ChunkPlanner planner =
        new ChunkPlanner(
            kind.shape(), group.options(), compression, sorter.resources().tiers(), models);
    KindOutput target = new KindOutput(kind, group.options(), planner, files);
    SortOutput output = new SortOutput(target, true, sorter, listener);
    for (Stretch stretch : stretches()) {
      List<Extent> extents = stretch.extents();
      if (stretch.isCopied()) {
        output.copy(extents, compression);
      } else if (sorter.fits(Extent.parts(extents))) {
        output.writeAll(sorter.sort(Extent.parts(extents)));
      } else if (Spill.canMerge(extents) && extents.stream().allMatch(Extent::isLocal)) {
        new RunMerge(extents, sorter).writeTo(output);
      } else {
        spillAndMerge(extents, target, listener);
      }
    }
  }

  /** The keys of unsorted parts are read to their end only if that could let others be copied. */
  private List<Stretch> stretches() throws IOException {
    List<Extent> extents = new ArrayList<>(sorter.survey(parts, false));
    List<SortPart> unsorted = Extent.parts(extents.stream().filter(e -> !e.isSorted()).toList());
    double sortedBytes =
        extents.stream().filter(Extent::isSorted).mapToDouble(e -> e.part().storedBytes()).sum();
    long leastCopied = group.options().copyRowGroupsOver();
    if (!unsorted.isEmpty() && sortedBytes <= (double) leastCopied) {
      return List.of(new Stretch(extents, false));
    }
    Iterator<Extent> inFull = sorter.survey(unsorted, true).iterator();
    extents.replaceAll(extent -> extent.isSorted() ? extent : inFull.next());
    return Stretch.of(extents, leastCopied);
  }

  private void spillAndMerge(
      List<Extent> extents, KindOutput target, RowGroupPipeline.Listener listener)
      throws IOException {
    try (Spill spill =
        new Spill(group, kind.shape(), sorter, partMaker, listener.scaled(SPILLING))) {
      new RunMerge(spill.runs(extents), sorter)
          .writeTo(new SortOutput(target, true, sorter, listener.scaled(1 - SPILLING)));
    }
  }
}
