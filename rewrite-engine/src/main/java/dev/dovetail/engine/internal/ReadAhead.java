package dev.dovetail.engine.internal;

import dev.dovetail.engine.RewriteEngine;
import dev.dovetail.format.io.SourceFile;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Works on a bounded window of files at a time, and hands the results over in order. */
public final class ReadAhead<I, O> {
  private static final int MOST_FILES = 128;

  /** Larger files are read a stretch at a time. */
  private static final long MOST_BYTES_OF_A_FILE = 32 << 20;

  private record Started<O>(CompletableFuture<O> result, long memory) {}

  private final Resources resources;
  private final Function<I, SourceFile> fileOf;
  private final Deque<Started<O>> window = new ArrayDeque<>();
  private long held;

  public ReadAhead(Resources resources, Function<I, SourceFile> fileOf) {
    this.resources = resources;
    this.fileOf = fileOf;
  }

  public void run(List<I> items, Tasks.Work<I, O> work, RewriteEngine.Receiver<I, O> receiver)
      throws IOException {
    try {
      int started = 0;
      for (I item : items) {
        while (started < items.size() && hasRoomFor(fileOf.apply(items.get(started)))) {
          start(items.get(started++), work);
        }
        O result = Tasks.await(window.getFirst().result);
        held -= window.removeFirst().memory;
        receiver.take(item, result);
      }
    } finally {
      window.forEach(left -> Tasks.settle(left.result));
    }
  }

  private boolean hasRoomFor(SourceFile file) {
    return window.isEmpty()
        || (window.size() < MOST_FILES
            && held + memoryFor(file) <= resources.options().memory() / 8);
  }

  private void start(I item, Tasks.Work<I, O> work) {
    SourceFile file = fileOf.apply(item);
    held += memoryFor(file);
    window.add(new Started<>(Tasks.start(resources.readerOf(file), item, work), memoryFor(file)));
  }

  private static long memoryFor(SourceFile file) {
    return Math.min(MOST_BYTES_OF_A_FILE, 2 * file.length());
  }
}
