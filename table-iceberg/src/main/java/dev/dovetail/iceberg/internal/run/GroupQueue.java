package dev.dovetail.iceberg.internal.run;

import dev.dovetail.engine.internal.Tasks;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;

/** Works on groups side by side, starting them in order, and hands back each as it ends. */
final class GroupQueue<G, R> implements AutoCloseable {
  private final ExecutorService threads;
  private final CompletionService<R> ended;
  private int open;

  GroupQueue(List<G> groups, int atOnce, Tasks.Work<G, R> work) {
    threads = Tasks.newPool("table-group", atOnce);
    ended = new ExecutorCompletionService<>(threads);
    for (G group : groups) {
      Future<R> unused = ended.submit(() -> work.apply(group));
      open++;
    }
  }

  boolean hasNext() {
    return open > 0;
  }

  /** Waits for a group, and throws what its work threw. */
  R next() throws IOException {
    open--;
    try {
      return Tasks.await(ended.take());
    } catch (InterruptedException e) {
      throw Tasks.interrupted();
    }
  }

  /** Stops the remaining groups, and waits until they have cleaned up. */
  @Override
  public void close() {
    threads.shutdownNow();
    Tasks.awaitEnd(threads);
  }
}
