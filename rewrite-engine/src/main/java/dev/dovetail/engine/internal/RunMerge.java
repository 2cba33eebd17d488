package dev.dovetail.engine.internal;

import dev.dovetail.format.order.Search;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Merges sorted parts that do not fit in memory together. It loads their blocks in the order of the
 * first keys until memory is full. All rows that come before the next block can then be written.
 */
final class RunMerge {
  private final List<Extent> runs;
  private final BatchSorter sorter;

  /** Where each block starts. */
  private final Deque<Extent.Place> blocks;

  /** Of each run, the rows that have been written, and the end of the blocks that are in use. */
  private final long[] written;

  private final long[] reached;
  private final SortedSet<Integer> active = new TreeSet<>();
  private long rowsLeft;

  RunMerge(List<Extent> runs, BatchSorter sorter) {
    this.runs = runs;
    this.sorter = sorter;
    this.blocks =
        IntStream.range(0, runs.size())
            .boxed()
            .flatMap(run -> runs.get(run).fences().stream().map(key -> new Extent.Place(key, run)))
            .sorted()
            .collect(Collectors.toCollection(ArrayDeque::new));
    this.written = new long[runs.size()];
    this.reached = new long[runs.size()];
    this.rowsLeft = SortPart.rowCount(Extent.parts(runs));
  }

  void writeTo(SortOutput output) throws IOException {
    while (rowsLeft > 0) {
      takeBlocks();
      writeBatch(output);
    }
  }

  private void takeBlocks() {
    double weight = 0;
    for (int run : active) {
      weight += runs.get(run).part().weightOf(reached[run] - written[run]);
    }
    // The first is taken in any case, since its first row can surely be written.
    for (boolean first = true; !blocks.isEmpty(); first = false) {
      int run = blocks.getFirst().part();
      SortPart part = runs.get(run).part();
      long rows = Math.min(runs.get(run).blockRows(), part.rowCount() - reached[run]);
      weight += part.weightOf(rows) - (active.contains(run) ? part.weightOf(0) : 0);
      if (!first && weight > (double) sorter.budget().batch()) {
        return;
      }
      blocks.removeFirst();
      reached[run] += rows;
      active.add(run);
    }
  }

  private void writeBatch(SortOutput output) throws IOException {
    List<Integer> loaded = List.copyOf(active);
    List<SortPart> parts =
        loaded.stream().map(run -> runs.get(run).part().slice(written[run], reached[run])).toList();
    long[] firstRows = SortPart.firstRows(parts);
    IntUnaryOperator runOf =
        row -> loaded.get(Search.first(0, loaded.size(), part -> firstRows[part + 1] > row));
    SortedRows rows = sorter.sort(parts);
    int[] order = rows.order();
    Extent.Place next = blocks.peekFirst();
    int ready =
        next == null
            ? order.length
            : Search.first(
                0,
                order.length,
                at ->
                    new Extent.Place(rows.keys().normalized(order[at]), runOf.applyAsInt(order[at]))
                            .compareTo(next)
                        > 0);
    if (ready == 0) {
      throw new IOException(rows.origin().name() + " or another input changed while it was sorted");
    }
    int count = output.write(rows, ready, rowsLeft - ready);
    rowsLeft -= count;
    // What is left of a run is the end of its rows, since the sort is stable.
    loaded.forEach(run -> written[run] = reached[run]);
    for (int at = count; at < order.length; at++) {
      written[runOf.applyAsInt(order[at])]--;
    }
    active.removeIf(run -> written[run] == reached[run]);
  }
}
