package dev.dovetail.engine.internal;

import dev.dovetail.engine.EngineOptions;
import dev.dovetail.engine.FileGroup;
import dev.dovetail.format.io.SourceFile;
import dev.dovetail.format.write.SpareThreads;
import dev.dovetail.format.write.Workspace;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Consumer;

/** The threads, workspaces, memory and rewriters that all groups of an engine share. */
public final class Resources implements SpareThreads, AutoCloseable {
  /** Requests to a remote store mostly wait, so many overlap. */
  private static final int REMOTE_REQUESTS = 64;

  private static final int BYTES_PER_PERMIT = 1 << 16;

  private final EngineOptions options;
  private final Tiers tiers;
  private final ThreadPoolExecutor workers;
  private final ExecutorService requests = Tasks.newPool("io", REMOTE_REQUESTS);
  private final Queue<Workspace> idleWorkspaces = new ConcurrentLinkedQueue<>();
  private final Semaphore memory;
  private final Semaphore hugePages;

  public Resources(EngineOptions options, Tiers tiers) {
    this.options = options;
    this.tiers = tiers;
    this.workers = Tasks.newPool("worker", options.threads());
    this.memory = new Semaphore(permits(options.memory()), true);
    this.hugePages = new Semaphore(permits(options.memory()), true);
  }

  public EngineOptions options() {
    return options;
  }

  public Tiers tiers() {
    return tiers;
  }

  Executor workers() {
    return workers;
  }

  /** A local read is work for a core, and so counts against the threads that the user allowed. */
  Executor readerOf(SourceFile file) {
    return file.isLocal() ? workers : requests;
  }

  @Override
  public boolean anyIdle() {
    return workers.getQueue().isEmpty() && workers.getActiveCount() < options.threads();
  }

  @Override
  public void start(Consumer<Workspace> task) {
    workers.execute(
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
   * Waits for a share of the budget. A group takes all it will need at once, so groups never wait
   * on each other while holding memory.
   */
  public void reserve(long bytes) throws InterruptedIOException {
    try {
      memory.acquire(permits(bytes));
    } catch (InterruptedException e) {
      throw Tasks.interrupted();
    }
  }

  public void release(long bytes) {
    memory.release(permits(bytes));
  }

  /**
   * Runs work whose buffers are far larger than usual. They lie outside the budget, so all threads
   * together get as much again, and work that needs more runs alone.
   */
  <I, O> O withHugeBuffers(long bytes, I input, Tasks.Work<I, O> work) throws IOException {
    if (bytes == 0) {
      return work.apply(input);
    }
    hugePages.acquireUninterruptibly(permits(bytes));
    try {
      return work.apply(input);
    } finally {
      hugePages.release(permits(bytes));
    }
  }

  private int permits(long bytes) {
    return (int)
        Math.min(Integer.MAX_VALUE, Math.min(bytes, options.memory()) / BYTES_PER_PERMIT + 1);
  }

  /**
   * Drives several groups at once. The first failure stops the others, and is thrown once they
   * have.
   */
  public <T> List<T> inParallel(List<FileGroup> groups, Tasks.Work<FileGroup, T> work)
      throws IOException {
    // More than the cores, since a driver spends its time waiting for workers and for the disk.
    ExecutorService drivers = Tasks.newPool("group", 2 * options.threads() + 2);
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
    for (ExecutorService pool : List.of(requests, workers)) {
      pool.shutdown();
      Tasks.awaitEnd(pool);
    }
    idleWorkspaces.forEach(Workspace::close);
    idleWorkspaces.clear();
  }
}
