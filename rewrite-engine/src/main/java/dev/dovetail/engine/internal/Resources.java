package dev.dovetail.engine.internal;

import dev.dovetail.engine.EngineOptions;
import dev.dovetail.engine.FileGroup;
import dev.dovetail.format.io.SourceFile;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionService;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;

/** The threads, memory and rewriters that all groups of an engine share. */
public final class Resources implements AutoCloseable {
  /** Requests to a remote store mostly wait, so many overlap. */
  private static final int REMOTE_REQUESTS = 64;

  private final EngineOptions options;
  private final Tiers tiers;
  private final Workers workers;
  private final ExecutorService requests = Tasks.newPool("io", REMOTE_REQUESTS);
  private final MemoryShares memory;

  public Resources(EngineOptions options, Tiers tiers) {
    this.options = options;
    this.tiers = tiers;
    this.workers = new Workers(options);
    this.memory = new MemoryShares(options.memory());
  }

  public EngineOptions options() {
    return options;
  }

  public Tiers tiers() {
    return tiers;
  }

  Workers workers() {
    return workers;
  }

  /** A local read is work for a core, and so counts against the threads that the user allowed. */
  Executor readerOf(SourceFile file) {
    return file.isLocal() ? workers : requests;
  }

  /**
   * Waits for a share of the budget. A group takes all it will need at once, so groups never wait
   * on each other while holding memory.
   */
  public void reserve(long bytes) throws InterruptedIOException {
    memory.take(bytes);
  }

  public void release(long bytes) {
    memory.giveBack(bytes);
  }

  /**
   * Drives several groups at once. The first failure stops the others, and is thrown once they
   * have.
   */
  public <T> List<T> inParallel(List<FileGroup> groups, Tasks.Work<FileGroup, T> work)
      throws IOException {
    // More than the cores, since a driver spends its time waiting for workers and for the disk.
    ExecutorService drivers = Tasks.newPool("group", 2 * workers.threads() + 2);
    try {
      CompletionService<T> finished = new ExecutorCompletionService<>(drivers);
      List<Future<T>> futures = new ArrayList<>();
      for (FileGroup group : groups) {
        futures.add(finished.submit(() -> work.apply(group)));
      }
      for (int i = 0; i < futures.size(); i++) {
        Tasks.await(finished.take());
      }
      List<T> results = new ArrayList<>();
      for (Future<T> future : futures) {
        results.add(Tasks.await(future));
      }
      return results;
    } catch (InterruptedException e) {
      throw Tasks.interrupted();
    } finally {
      drivers.shutdownNow();
      Tasks.awaitEnd(drivers);
    }
  }

  @Override
  public void close() {
    requests.shutdown();
    Tasks.awaitEnd(requests);
    workers.close();
  }
}
