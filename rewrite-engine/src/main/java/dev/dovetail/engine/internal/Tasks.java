package dev.dovetail.engine.internal;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Futures whose work does I/O. */
public final class Tasks {
  /** Work that can fail as I/O does. */
  @FunctionalInterface
  public interface Work<I, O> {
    O apply(I input) throws IOException;
  }

  private Tasks() {}

  /** Threads start only when there is work for them. */
  public static ThreadPoolExecutor newPool(String name, int threads) {
    AtomicInteger count = new AtomicInteger();
    return new ThreadPoolExecutor(
        threads,
        threads,
        0,
        TimeUnit.SECONDS,
        new LinkedBlockingQueue<>(),
        task -> {
          Thread thread = new Thread(task, "dovetail-" + name + "-" + count.incrementAndGet());
          thread.setDaemon(true);
          return thread;
        });
  }

  static <I, O> CompletableFuture<O> start(Executor executor, I input, Work<I, O> work) {
    return CompletableFuture.supplyAsync(() -> unchecked(input, work), executor);
  }

  static <I, O> O unchecked(I input, Work<I, O> work) {
    try {
      return work.apply(input);
    } catch (IOException e) {
      throw new CompletionException(e);
    }
  }

  /** Waits for a result, and throws what the work threw. */
  public static <T> T await(Future<T> future) throws IOException {
    try {
      return future.get();
    } catch (InterruptedException e) {
      throw interrupted();
    } catch (ExecutionException e) {
      Throwable cause = e.getCause();
      if (cause instanceof RuntimeException unchecked) {
        throw unchecked;
      }
      if (cause instanceof Error error) {
        throw error;
      }
      throw cause instanceof IOException io ? io : new IOException(cause);
    }
  }

  /** Waits for all results. Even if one fails, no work is left running. */
  static <T> List<T> awaitAll(List<CompletableFuture<T>> futures) throws IOException {
    try {
      List<T> results = new ArrayList<>(futures.size());
      for (CompletableFuture<T> future : futures) {
        results.add(await(future));
      }
      return results;
    } finally {
      futures.forEach(Tasks::settle);
    }
  }

  /** Waits, despite interrupts, for work that does no I/O, and throws what it threw. */
  static void join(CompletableFuture<?> future) {
    try {
      future.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException unchecked ? unchecked : e;
    }
  }

  /**
   * Waits, whatever the outcome and despite interrupts, so that clean-up does not race the work.
   */
  static void settle(CompletableFuture<?> future) {
    future.handle((result, failure) -> true).join();
  }

  public static InterruptedIOException interrupted() {
    Thread.currentThread().interrupt();
    return new InterruptedIOException("interrupted");
  }

  public static void awaitEnd(ExecutorService pool) {
    boolean interrupted = Thread.interrupted();
    while (!pool.isTerminated()) {
      try {
        pool.awaitTermination(1, TimeUnit.DAYS);
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
