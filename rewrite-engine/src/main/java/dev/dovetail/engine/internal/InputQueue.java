package dev.dovetail.engine.internal;

import dev.dovetail.engine.Admission;
import dev.dovetail.engine.FileGroup;
import dev.dovetail.engine.InputPolicy;
import dev.dovetail.engine.SkippedFile;
import dev.dovetail.format.UnsupportedParquetException;
import dev.dovetail.format.io.SourceFile;
import dev.dovetail.format.read.ParquetFile;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Opens a group's files ahead of their use, and hands them out one kind at a time. Files of other
 * kinds are set aside by name and opened again in their turn, so only a mixed group reads twice.
 */
final class InputQueue implements AutoCloseable {

  private static final int MOST_FILES_AHEAD = 256;

  /** The outcome for one file: an input, or the reason for skipping it. */
  private record Opened(@Nullable Input input, String reason) {}

  private record Opening(SourceFile file, CompletableFuture<Opened> outcome) {}

  private final InputPolicy policy;
  private final Resources resources;
  private final boolean loadsSmallFiles;
  private final long memoryAhead;
  private final Map<Input.Kind, List<SourceFile>> setAside = new LinkedHashMap<>();
  private final List<SkippedFile> skipped = new ArrayList<>();
  private final Deque<SourceFile> unopened = new ArrayDeque<>();
  private final Deque<Opening> opening = new ArrayDeque<>();
  private List<SourceFile> taken = new ArrayList<>();
  private Input.@Nullable Kind kind;
  private long heldAhead;
  private long bytesLeft;
  private long rowsTaken;
  private long rowGroupsTaken;

  InputQueue(FileGroup group, Resources resources, boolean footersOnly) {
    this.policy = group.policy();
    this.resources = resources;
    this.loadsSmallFiles = !footersOnly && !policy.dropsColumns();
    this.memoryAhead = resources.options().memory() / 8;
    enqueue(group.inputs());
  }

  private void enqueue(List<SourceFile> files) {
    for (SourceFile file : files) {
      unopened.add(file);
      bytesLeft += file.length();
    }
  }

  /** Moves on to the next kind and returns its first input, or null when all are done. */
  @Nullable Input startNextKind() throws IOException {
    if (kind != null) {
      if (setAside.isEmpty()) {
        return null;
      }
      enqueue(Objects.requireNonNull(setAside.remove(setAside.keySet().iterator().next())));
    }
    kind = null;
    taken = new ArrayList<>();
    rowsTaken = 0;
    Input first = next();
    if (first == null && !setAside.isEmpty()) {
      throw new IllegalStateException("the policy changed its mind about a file");
    }
    return first;
  }

  /** The next input of the current kind, or null. */
  @Nullable Input next() throws IOException {
    for (openAhead(); !opening.isEmpty(); openAhead()) {
      Opened opened = Tasks.await(opening.getFirst().outcome);
      SourceFile file = opening.removeFirst().file;
      heldAhead -= memoryFor(file);
      bytesLeft -= file.length();
      Input input = opened.input;
      if (input == null) {
        skipped.add(new SkippedFile(file, opened.reason));
      } else if (kind == null || kind.equals(input.kind)) {
        kind = kind == null ? input.kind : kind;
        taken.add(file);
        rowsTaken += input.rowCount();
        rowGroupsTaken += input.file.footer().rowGroups().size();
        return input;
      } else {
        setAside.computeIfAbsent(input.kind, other -> new ArrayList<>()).add(file);
      }
    }
    return null;
  }

  private void openAhead() {
    while (!unopened.isEmpty()
        && (opening.isEmpty()
            || (opening.size() < MOST_FILES_AHEAD
                && heldAhead + memoryFor(unopened.getFirst()) <= memoryAhead))) {
      SourceFile file = unopened.removeFirst();
      heldAhead += memoryFor(file);
      opening.add(new Opening(file, Tasks.start(resources.readerOf(file), file, this::open)));
    }
  }

  private long largestLoadedFile() {
    return Math.min(SourceFile.LARGEST_WHOLE_READ, memoryAhead / 4);
  }

  /**
   * A footer's size is not known yet. Parsed, it can take several times the bytes of a tiny file.
   */
  private long memoryFor(SourceFile file) {
    return Math.min(file.length(), largestLoadedFile()) + 4 * Math.min(file.length(), 64 << 10);
  }

  private Opened open(SourceFile file) throws IOException {
    ParquetFile parquet;
    try {
      parquet = policy.open(file, this::read);
    } catch (UnsupportedParquetException e) {
      return new Opened(null, e.reason());
    }
    Admission admission = policy.admit(parquet);
    return admission instanceof Admission.Skip skip
        ? new Opened(null, skip.reason())
        : new Opened(new Input(parquet, (Admission.Rewrite) admission), "");
  }

  private ParquetFile read(SourceFile file) throws IOException {
    return loadsSmallFiles && file.length() <= largestLoadedFile()
        ? ParquetFile.load(file)
        : ParquetFile.open(file);
  }

  /** The length of the files that the current kind has yet to look at. */
  long bytesLeft() {
    return bytesLeft;
  }

  /** The current kind's inputs so far. */
  List<SourceFile> taken() {
    return taken;
  }

  /** The rows that the footers of {@link #taken} give, less the deleted ones. */
  long rowsTaken() {
    return rowsTaken;
  }

  /** Over all kinds. */
  long rowGroupsTaken() {
    return rowGroupsTaken;
  }

  List<SkippedFile> skipped() {
    return skipped;
  }

  @Override
  public void close() {
    // A cancelled task that has not begun is never run, and one that has closes its own handle.
    opening.forEach(file -> file.outcome.cancel(false));
  }
}
