package dev.dovetail.verify.internal;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The threads of a comparison, and how much it hands them at once. */
public final class Workers {
  /** About what parquet-java holds for one chunk's entry in a footer. */
  private static final int FOOTER_BYTES_PER_CHUNK = 512;

  private static final int TASKS_PER_THREAD = 64;
  private static final int HEAP_SHARE = 16;

  private final ThreadPoolExecutor pool;
  private final long memory;

  public Workers(int threads) {
    this(threads, Runtime.getRuntime().maxMemory() / HEAP_SHARE);
  }

  /** The memory is for one batch's footers, and again for its row hashes. */
  Workers(int threads, long memory) {
    if (threads < 1) {
      throw new IllegalArgumentException("threads must be at least 1, not " + threads);
    }
    this.memory = memory;
    pool =
        new ThreadPoolExecutor(
            threads, threads, 1, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), Workers::daemon);
    pool.allowCoreThreadTimeOut(true);
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "dovetail-verify");
    thread.setDaemon(true);
    return thread;
  }

  /** Enough tasks that few threads idle while the last ones finish. */
  int tasksPerBatch() {
    return pool.getMaximumPoolSize() * TASKS_PER_THREAD;
  }

  long chunksPerBatch() {
    return memory / FOOTER_BYTES_PER_CHUNK;
  }

  int rowsPerBatch() {
    return (int) Math.min(1 << 28, memory / Long.BYTES);
  }

  /** Gives the results in the order of the tasks. An interrupt cancels them all. */
  <T> List<T> run(List<Callable<T>> tasks) throws IOException {
    try {
      List<T> results = new ArrayList<>();
      for (Future<T> task : pool.invokeAll(tasks)) {
        results.add(task.get());
      }
      return results;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    } catch (ExecutionException e) {
      if (e.getCause() instanceof IOException cause) {
        throw cause;
      }
      if (e.getCause() instanceof Error cause) {
        throw cause;
      }
      throw new IllegalStateException(e.getCause());
    }
  }
}
