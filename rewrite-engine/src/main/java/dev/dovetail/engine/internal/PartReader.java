package dev.dovetail.engine.internal;

import dev.dovetail.engine.ColumnSource;
import dev.dovetail.engine.OutputShape;
import dev.dovetail.format.decode.HeldColumn;
import dev.dovetail.format.meta.ChunkMetadata;
import dev.dovetail.format.meta.RowGroup;
import dev.dovetail.format.read.InputChunk;
import dev.dovetail.format.read.InputRowGroup;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.spi.Piece;
import dev.dovetail.format.values.RowSelection;
import dev.dovetail.format.write.ColumnOptions;
import dev.dovetail.format.write.Workspace;
import java.io.IOException;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Decodes the parts of a sort, on the engine's threads, while the next ones are fetched. */
final class PartReader {
  /** Each may hold a file open. */
  private static final int PARTS_PER_STEP = 32;

  /** A local part is read page by page unless one read for all of it saves many. */
  private static final long SMALL_PART = 512 << 10;

  /** Some rows of a chunk may be larger than its average. */
  private static final double MARGIN = 1.1;

  private static final long FIRST_STRETCH = 1024;
  private static final long LONGEST_STRETCH = 1 << 17;

  /** Sees some columns of one part, a stretch of rows at a time. */
  interface Scanner<T> {
    /** Returns false to end the scan. The first row is counted among the part's. */
    boolean visit(long firstRow, int rowCount, Function<Column, HeldColumn> columns);

    T result();
  }

  private record Open(
      int index, SortPart part, Input input, InputRowGroup group, boolean isFetched) {}

  private final OutputShape shape;
  private final SortBudget budget;
  private final Resources resources;

  PartReader(OutputShape shape, SortBudget budget, Resources resources) {
    this.shape = shape;
    this.budget = budget;
    this.resources = resources;
  }

  List<Column> columns() {
    return shape.schema().columns();
  }

  /**
   * Some columns of the parts, one part after another.
   *
   * @param placeOfRow where the rows of flat columns go, or null to leave them in that order
   */
  List<HeldColumn> load(List<SortPart> parts, List<Column> columns, int @Nullable [] placeOfRow)
      throws IOException {
    List<Input> inputs =
        Tasks.awaitAll(
            parts.stream()
                .map(SortPart::input)
                .map(input -> Tasks.start(resources.readerOf(input.file), input, SortInput::open))
                .toList());
    List<HeldColumn> held =
        onWorkers(
            columns,
            column ->
                new HeldColumn(
                    column,
                    sizeOf(column, parts, inputs),
                    shape.options(column).dictionary() == ColumnOptions.DictionaryUse.KEEP,
                    column.isRepeated() ? null : placeOfRow));
    try {
      inSteps(
          parts,
          columns,
          step ->
              onWorkers(
                  held,
                  column -> resources.workers().withWorkspace(work -> add(step, column, work))));
    } finally {
      // Until here, they keep the footers from being read again.
      Reference.reachabilityFence(inputs);
    }
    return held;
  }

  private HeldColumn add(List<Open> step, HeldColumn column, Workspace work) throws IOException {
    for (Open open : step) {
      if (open.isFetched || open.input.file.file().isLocal()) {
        decode(open, open.part.rows(), column, work);
      } else {
        // Too large to be held whole, but one request for a chunk still beats one for each page.
        Open chunk = fetch(open.index, open.part, List.of(column.column()), true);
        try {
          decode(chunk, open.part.rows(), column, work);
        } finally {
          chunk.group.close();
        }
      }
    }
    column.trim();
    return column;
  }

  private HeldColumn decode(Open open, RowSelection rows, HeldColumn into, Workspace work)
      throws IOException {
    ColumnSource source = open.input.admission.columns().get(into.column().index());
    int read = source.columnRead();
    InputChunk chunk = read < 0 ? null : open.group.sharedChunk(read, work.reader());
    Piece piece = source.piece(open.group, chunk, rows);
    return resources
        .workers()
        .onPages(
            List.of(piece),
            work,
            own -> {
              into.add(piece, own.reader());
              return into;
            });
  }

  private static HeldColumn.Size sizeOf(Column column, List<SortPart> parts, List<Input> inputs) {
    double levels = 0;
    double bytes = 0;
    for (int i = 0; i < parts.size(); i++) {
      SortPart part = parts.get(i);
      RowGroup group = inputs.get(i).file.footer().rowGroups().get(part.rowGroup());
      HeldColumn.Size whole = SortParts.sizeOf(inputs.get(i), group, column);
      double share = Math.min(1, MARGIN * (double) part.rowCount() / (double) group.rowCount());
      levels += share * (double) whole.levels();
      bytes += share * (double) whole.valueBytes();
    }
    long rows = SortPart.rowCount(parts);
    return new HeldColumn.Size(rows, column.isRepeated() ? (long) levels : rows, (long) bytes);
  }

  /** Has a scanner, made for each part by its place in the list, see some flat columns. */
  <T> List<T> scan(List<SortPart> parts, List<Column> columns, IntFunction<Scanner<T>> scanners)
      throws IOException {
    return inSteps(
        parts,
        columns,
        step ->
            onWorkers(
                step,
                open ->
                    resources
                        .workers()
                        .withWorkspace(
                            work -> scan(open, columns, scanners.apply(open.index), work))));
  }

  private <T> T scan(Open open, List<Column> columns, Scanner<T> scanner, Workspace work)
      throws IOException {
    long affordable = open.part.rowsIn((double) budget.batch() / resources.workers().threads());
    long longest = Math.max(1, Math.min(LONGEST_STRETCH, affordable));
    RowSelection left = open.part.rows();
    for (long first = 0; left.count() > 0; ) {
      RowSelection rows = left.head(first == 0 ? Math.min(FIRST_STRETCH, longest) : longest);
      int count = (int) rows.count();
      Map<Column, HeldColumn> held = new HashMap<>();
      for (Column column : columns) {
        HeldColumn values =
            new HeldColumn(column, new HeldColumn.Size(count, count, 0), false, null);
        held.put(column, decode(open, rows, values, work));
      }
      if (!scanner.visit(first, count, column -> Objects.requireNonNull(held.get(column)))) {
        break;
      }
      first += count;
      left = left.withRange(rows.end(), left.end());
    }
    return scanner.result();
  }

  private <I, O> List<O> onWorkers(List<I> items, Tasks.Work<I, O> work) throws IOException {
    return Tasks.awaitAll(
        items.stream().map(item -> Tasks.start(resources.workers(), item, work)).toList());
  }

  private <T> List<T> inSteps(
      List<SortPart> parts, List<Column> columns, Tasks.Work<List<Open>, List<T>> work)
      throws IOException {
    List<T> results = new ArrayList<>();
    List<CompletableFuture<Open>> ahead = startStep(parts, 0, columns);
    try {
      for (int next = ahead.size(); !ahead.isEmpty(); next += ahead.size()) {
        List<Open> step = Tasks.awaitAll(ahead);
        ahead = startStep(parts, next, columns);
        try {
          results.addAll(work.apply(step));
        } finally {
          for (Open open : step) {
            open.group.close();
          }
        }
      }
    } finally {
      ahead.forEach(Tasks::settle);
    }
    return results;
  }

  private List<CompletableFuture<Open>> startStep(
      List<SortPart> parts, int first, List<Column> columns) {
    List<CompletableFuture<Open>> step = new ArrayList<>();
    double share = (double) columns.size() / shape.schema().columns().size();
    double held = 0;
    for (int i = first; i < parts.size() && step.size() < PARTS_PER_STEP; i++) {
      SortPart part = parts.get(i);
      long limit =
          part.input().file.isLocal() ? Math.min(SMALL_PART, budget.fetch()) : budget.fetch();
      double bytes = share * part.storedBytes();
      boolean fetchesPages = part.isWhole() && bytes <= (double) limit;
      held += fetchesPages ? bytes : 0;
      if (held > (double) budget.fetch() && !step.isEmpty()) {
        break;
      }
      step.add(
          Tasks.start(
              resources.readerOf(part.input().file),
              i,
              index -> fetch(index, part, columns, fetchesPages)));
    }
    return step;
  }

  private Open fetch(int index, SortPart part, List<Column> columns, boolean fetchesPages)
      throws IOException {
    Input input = part.input().open();
    int[] read =
        columns.stream()
            .mapToInt(column -> input.admission.columns().get(column.index()).columnRead())
            .filter(column -> column >= 0)
            .distinct()
            .toArray();
    try (InputRowGroup group =
        input.file.rowGroup(part.rowGroup(), input.admission.nanFreeColumns())) {
      if (resources.options().prefetchIndexes()) {
        group.prefetchIndexes(read, false);
      }
      List<ChunkMetadata> chunks = group.metadata().chunks();
      boolean fits =
          Arrays.stream(read).mapToLong(column -> chunks.get(column).storedSize()).sum()
              <= budget.fetch();
      if (fetchesPages && fits) {
        group.prefetchPages(read);
      }
      return new Open(index, part, input, group, fetchesPages && fits);
    }
  }
}
