package dev.dovetail.iceberg.internal.commit;

import dev.dovetail.iceberg.internal.store.Requests;
import dev.dovetail.iceberg.internal.table.TableOverride;
import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.ThreadPools;

/**
 * Iceberg waits for each parallel step of a commit by asking its futures every 10 ms, and those
 * sleeps are most of a small commit's time. This is the pool of {@link Requests}, with futures that
 * answer once done.
 */
final class PromptCommits extends AbstractExecutorService {
  private static final PromptCommits POOL = new PromptCommits();

  private PromptCommits() {}

  /**
   * The table, with rewrites that use this pool. The commit manager has no other way to set one.
   */
  static Table of(Table table) {
    return TableOverride.of(table, "newRewrite", () -> on(table.newRewrite()));
  }

  static <U extends SnapshotUpdate<?>> U on(U update) {
    update.scanManifestsWith(POOL);
    update.writeManifestsWith(POOL, ThreadPools.WORKER_THREAD_POOL_SIZE);
    return update;
  }

  @Override
  protected <T> RunnableFuture<T> newTaskFor(Runnable task, T value) {
    CountDownLatch ended = new CountDownLatch(1);
    return new FutureTask<>(task, value) {
      @Override
      protected void done() {
        ended.countDown();
      }

      @Override
      public boolean isDone() {
        try {
          return ended.await(10, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
          Thread.currentThread().interrupt();
          return super.isDone();
        }
      }
    };
  }

  @Override
  public void execute(Runnable task) {
    Requests.pool().execute(task);
  }

  /** The pool is shared, and lives as long as the process. */
  @Override
  public void shutdown() {}

  @Override
  public List<Runnable> shutdownNow() {
    return List.of();
  }

  @Override
  public boolean isShutdown() {
    return false;
  }

  @Override
  public boolean isTerminated() {
    return false;
  }

  @Override
  public boolean awaitTermination(long timeout, TimeUnit unit) {
    return false;
  }
}
