package dev.dovetail.iceberg.internal.store;

import dev.dovetail.engine.internal.Tasks;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Threads for requests to a store. Those mostly wait, so there are far more threads than in
 * Iceberg's own pool, which has one for each core.
 */
public final class Requests {
  public static final int THREADS = 64;
  private static final ExecutorService POOL = newPool();

  /** One request, or a few. */
  @FunctionalInterface
  public interface Request<T> {
    void run(T item) throws IOException;
  }

  private Requests() {}

  private static ExecutorService newPool() {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            THREADS,
            THREADS,
            10,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            task -> {
              Thread thread = new Thread(task, "dovetail-request");
              thread.setDaemon(true);
              return thread;
            });
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  /**
   * Iceberg has at most two manifests in the reading for each thread of its own pool, whichever
   * pool reads them. This raises that for the whole process, if it comes before Iceberg's first
   * scan.
   */
  public static void widenIcebergsPool() {
    if (System.getenv("ICEBERG_WORKER_NUM_THREADS") == null) {
      System.getProperties().putIfAbsent("iceberg.worker.num-threads", Integer.toString(THREADS));
    }
  }

  /** It lives as long as the process. Its tasks must not wait for each other. */
  public static ExecutorService pool() {
    return POOL;
  }

  /** Makes a request for each item, many at once. The first failure stops the rest. */
  public static <T> void forEach(List<T> items, Request<T> request) throws IOException {
    AtomicInteger next = new AtomicInteger();
    Callable<Boolean> loop =
        () -> {
          try {
            for (int i; (i = next.getAndIncrement()) < items.size(); ) {
              request.run(items.get(i));
            }
            return true;
          } finally {
            next.set(items.size());
          }
        };
    try {
      for (Future<Boolean> done :
          POOL.invokeAll(Collections.nCopies(Math.min(THREADS, items.size()), loop))) {
        Tasks.await(done);
      }
    } catch (InterruptedException e) {
      next.set(items.size());
      throw Tasks.interrupted();
    }
  }
}
