package dev.dovetail.verify.internal;

import dev.dovetail.engine.ProgressListener;
import dev.dovetail.format.io.SourceFile;
import dev.dovetail.verify.Difference;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Compares two sequences of rows position by position, one column at a time. A task holds one page
 * of each side.
 */
public final class OrderedComparison {
  private final SchemaRules rules;
  private final Workers workers;
  private final StoredFile.Layouts layouts = new StoredFile.Layouts();
  private final Set<List<Layout>> checkedLayouts = new HashSet<>();

  /** Rows that lie in one row group on each side. {@code position} counts over all files. */
  private record Run(Slice before, Slice after, long position) {}

  /** A difference, and the position over all files of the row that shows it. */
  record Found(Difference difference, long position) {}

  private long position;
  private long chunksHeld;

  /** Serves one comparison. */
  public OrderedComparison(SchemaRules rules, Workers workers) {
    this.rules = rules;
    this.workers = workers;
  }

  public @Nullable Difference firstDifference(
      List<SourceFile> before, List<SourceFile> after, ProgressListener progress)
      throws IOException {
    return find(before, after, progress).map(Found::difference).orElse(null);
  }

  Optional<Found> find(
      List<SourceFile> beforeFiles, List<SourceFile> afterFiles, ProgressListener progress)
      throws IOException {
    RowGroups before = new RowGroups(beforeFiles, layouts, progress);
    RowGroups after = new RowGroups(afterFiles, layouts, ProgressListener.NONE);
    while (before.peek() != null && after.peek() != null) {
      List<Callable<Optional<Found>>> tasks = new ArrayList<>();
      chunksHeld = 0;
      List<Run> stretch;
      do {
        stretch = nextStretch(before, after);
        Optional<Found> schemas = checkSchemas(stretch);
        if (schemas.isPresent()) {
          return schemas;
        }
        addTasks(stretch, tasks);
      } while (!stretch.isEmpty()
          && tasks.size() < workers.tasksPerBatch()
          && chunksHeld < workers.chunksPerBatch());
      Optional<Found> first =
          workers.run(tasks).stream()
              .flatMap(Optional::stream)
              .min(Comparator.comparingLong(Found::position));
      if (first.isPresent()) {
        return first;
      }
    }
    Slice missing = before.peek();
    return leftOver(missing != null ? missing : after.peek());
  }

  private Optional<Found> leftOver(@Nullable Slice rest) {
    if (rest == null) {
      return Optional.empty();
    }
    StoredRowGroup group = rest.group();
    return Optional.of(
        new Found(
            new Difference(
                group.place(rest.from())
                    + " has no counterpart: the other side ends after "
                    + position
                    + " rows",
                group.file().name(),
                null,
                group.firstRow() + rest.from()),
            position));
  }

  /**
   * Runs on until the row groups that it starts in have ended on both sides. So a task can keep its
   * cursors, and no row group is decoded for more than two stretches, footers permitting.
   */
  private List<Run> nextStretch(RowGroups before, RowGroups after) throws IOException {
    List<Run> runs = new ArrayList<>();
    boolean beforeEnded = false;
    boolean afterEnded = false;
    do {
      Slice old = before.peek();
      Slice now = after.peek();
      if (old == null || now == null) {
        break;
      }
      long rows = Math.min(old.rows(), now.rows());
      Run run = new Run(before.take(rows), after.take(rows), position);
      runs.add(run);
      position += rows;
      chunksHeld += now.group().chunks();
      beforeEnded |= run.before().reachesEnd();
      afterEnded |= run.after().reachesEnd();
    } while (!(beforeEnded && afterEnded) && chunksHeld < workers.chunksPerBatch());
    return runs;
  }

  private Optional<Found> checkSchemas(List<Run> stretch) {
    for (Run run : stretch) {
      Slice old = run.before();
      Slice now = run.after();
      if (checkedLayouts.add(List.of(old.layout(), now.layout()))) {
        Difference difference =
            rules.check(
                old.layout(), old.group().file().name(), now.layout(), now.group().file().name());
        if (difference != null) {
          return Optional.of(new Found(difference, run.position()));
        }
      }
    }
    return Optional.empty();
  }

  /** The schemas agree, so the later side's columns cover all that must be kept. */
  private static void addTasks(List<Run> stretch, List<Callable<Optional<Found>>> tasks) {
    Map<Layout, List<Run>> byLayout =
        stretch.stream()
            .collect(
                Collectors.groupingBy(
                    run -> run.after().layout(), LinkedHashMap::new, Collectors.toList()));
    byLayout.forEach(
        (layout, runs) ->
            layout.leaves().forEach(column -> tasks.add(() -> compare(runs, column))));
  }

  private static Optional<Found> compare(List<Run> runs, Leaf column) throws IOException {
    Cursor old = null;
    Cursor now = null;
    for (Run run : runs) {
      old = moveTo(run.before(), old, column);
      now = moveTo(run.after(), now, column);
      long shift = run.before().from() - run.after().from();
      long end = run.after().from() + run.after().rows();
      boolean widened = old.type().width() != now.type().width();
      while (old.row() - shift < end || now.row() < end) {
        if (!sameEntry(old, now, widened)) {
          long row = Math.min(old.row() - shift, now.row());
          return Optional.of(
              new Found(
                  describe(column, old, row + shift, now, row),
                  run.position() + row - run.after().from()));
        }
        old.next();
        now.next();
      }
    }
    return Optional.empty();
  }

  private static Cursor moveTo(Slice slice, @Nullable Cursor cursor, Leaf column)
      throws IOException {
    if (cursor == null || !cursor.group().equals(slice.group())) {
      return new Cursor(slice, column);
    }
    cursor.skipTo(slice.from());
    return cursor;
  }

  private static boolean sameEntry(Cursor old, Cursor now, boolean widened) {
    return old.repetition() == now.repetition()
        && old.depth() == now.depth()
        && (old.number() == now.number() || (widened && old.widenedNumber() == now.widenedNumber()))
        && Objects.equals(old.bytes(), now.bytes());
  }

  private static Difference describe(Leaf column, Cursor old, long oldRow, Cursor now, long row) {
    String oldPlace = old.group().place(oldRow);
    String place = now.group().place(row);
    String how =
        old.repetition() != now.repetition()
            ? "a different number of items in " + place + " than in " + oldPlace
            : now.show() + " in " + place + ", but " + old.show() + " in " + oldPlace;
    return new Difference(
        "column " + column + " has " + how,
        now.group().file().name(),
        column.toString(),
        now.group().firstRow() + row);
  }
}
