package dev.dovetail.engine.internal;

import dev.dovetail.engine.EngineOptions;
import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.spi.Piece;
import dev.dovetail.format.write.SpareThreads;
import dev.dovetail.format.write.Workspace;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Consumer;

/**
 * The threads that work on pages, and their buffers. Those lie outside the budget, and are kept to
 * half as much again for usual pages, and another half for larger ones.
 */
final class Workers implements Executor, SpareThreads, AutoCloseable {
  /** Of a page's size, at the most, between its being read and being stored again. */
  private static final int BUFFERS_PER_PAGE = 3;

  /** Writers aim at 1 MiB, and overshoot. */
  private static final long ALWAYS_USUAL = 2 << 20;

  private final int threads;
  private final ThreadPoolExecutor pool;
  private final Queue<Workspace> idleWorkspaces = new ConcurrentLinkedQueue<>();
  private final long largestUsualPage;
  private final MemoryShares largePages;

  Workers(EngineOptions options) {
    long forBuffers = options.memory() / 2;
    this.threads = options.affordableThreads();
    this.pool = Tasks.newPool("worker", threads);
    this.largestUsualPage =
        Math.min(ByteBuilder.HUGE, Math.max(ALWAYS_USUAL, forBuffers / threads / BUFFERS_PER_PAGE));
    this.largePages = new MemoryShares(forBuffers);
  }

  int threads() {
    return threads;
  }

  @Override
  public void execute(Runnable task) {
    pool.execute(task);
  }

  @Override
  public boolean canTake(int pageBytes) {
    return pageBytes <= largestUsualPage
        && pool.getQueue().isEmpty()
        && pool.getActiveCount() < threads;
  }

  @Override
  public void start(Consumer<Workspace> task) {
    pool.execute(
        () -> {
          Workspace workspace = takeWorkspace();
          task.accept(workspace);
          idleWorkspaces.add(workspace);
        });
  }

  private Workspace takeWorkspace() {
    return Objects.requireNonNullElseGet(idleWorkspaces.poll(), () -> new Workspace(this));
  }

  <T> T withWorkspace(Tasks.Work<Workspace, T> work) throws IOException {
    Workspace workspace = takeWorkspace();
    try {
      return work.apply(workspace);
    } finally {
      workspace.forgetInput();
      if (workspace.reader().hasHugeBuffers()) {
        workspace.close();
      } else {
        idleWorkspaces.add(workspace);
      }
    }
  }

  /**
   * Runs work on some pieces' pages. If one is large, the work waits its turn, and gets a workspace
   * that ends with the turn instead of {@code usual}.
   */
  <T> T onPages(List<Piece> pieces, Workspace usual, Tasks.Work<Workspace, T> work)
      throws IOException {
    long largest = 0;
    for (Piece piece : pieces) {
      Piece.Slice slice = piece.levelSource();
      largest = slice == null ? largest : Math.max(largest, slice.chunk().largestPage());
    }
    if (largest <= largestUsualPage) {
      return work.apply(usual);
    }
    largePages.take(BUFFERS_PER_PAGE * largest);
    try (Workspace own = new Workspace(this)) {
      return work.apply(own);
    } finally {
      largePages.giveBack(BUFFERS_PER_PAGE * largest);
    }
  }

  @Override
  public void close() {
    pool.shutdown();
    Tasks.awaitEnd(pool);
    idleWorkspaces.forEach(Workspace::close);
    idleWorkspaces.clear();
  }
}
