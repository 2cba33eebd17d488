package dev.dovetail.engine.internal;

import dev.dovetail.format.decode.HeldColumn;
import dev.dovetail.format.order.Parallelism;
import dev.dovetail.format.schema.Column;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Loads as many parts as fit in memory together, and puts their rows in order. */
record BatchSorter(SortKeys keys, PartReader reader, SortBudget budget, Resources resources) {
  boolean fits(List<SortPart> parts) {
    return SortPart.sum(parts, SortPart::weight) <= (double) budget.batch();
  }

  SortedRows sort(List<SortPart> parts) throws IOException {
    int rows = Math.toIntExact(SortPart.rowCount(parts));
    List<Column> all = reader.columns();
    boolean places = Placement.pays(rows);
    Map<Column, HeldColumn> held = new HashMap<>();
    reader
        .load(parts, places ? keys.columns() : all, null)
        .forEach(column -> held.put(column.column(), column));
    Function<Column, HeldColumn> find = column -> Objects.requireNonNull(held.get(column));
    Parallelism threads = new OnWorkers(resources);
    SortKeys.Keyed keyed = keys.of(find, rows, threads);
    int[] order = keyed.keys().sort();
    int[] placesInOrder = order;
    if (places) {
      Placement placement = Placement.of(order, threads);
      placesInOrder = placement.inOrder();
      // A small key is decoded again sooner than it is gathered from all over the memory.
      List<Column> rest =
          all.stream().filter(column -> !held.containsKey(column) || isSmall(column)).toList();
      reader
          .load(parts, rest, placement.ofRow())
          .forEach(column -> held.put(column.column(), column));
    }
    return new SortedRows(
        all.stream().map(find).toList(),
        keyed,
        order,
        placesInOrder,
        SortPart.sum(parts, SortPart::storedBytes) / rows,
        SortPart.sum(parts, SortPart::inputBytes) / rows,
        parts.get(0).input().file);
  }

  private static boolean isSmall(Column column) {
    return column.width() > 0 && column.width() <= Long.BYTES;
  }

  /** The extents of parts; of unsorted ones only if {@code inFull}. */
  List<Extent> survey(List<SortPart> parts, boolean inFull) throws IOException {
    return reader.scan(
        parts, keys.columns(), part -> new ExtentScanner(parts.get(part), keys, budget, !inFull));
  }

  private record OnWorkers(Resources resources) implements Parallelism {
    @Override
    public int threads() {
      return resources.workers().threads();
    }

    @Override
    public void run(int parts, IntConsumer part) {
      Tasks.join(
          CompletableFuture.allOf(
              IntStream.range(0, parts)
                  .mapToObj(
                      i -> CompletableFuture.runAsync(() -> part.accept(i), resources.workers()))
                  .toArray(CompletableFuture<?>[]::new)));
    }
  }
}
