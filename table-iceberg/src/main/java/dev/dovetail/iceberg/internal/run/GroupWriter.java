package dev.dovetail.iceberg.internal.run;

import dev.dovetail.engine.ProgressListener;
import dev.dovetail.engine.internal.Tasks;
import dev.dovetail.iceberg.internal.commit.Replacement;
import dev.dovetail.iceberg.internal.rewrite.GroupRunner;
import dev.dovetail.iceberg.internal.rewrite.NewFiles;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.BiConsumer;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** Has groups written, and removes on closing whatever no commit may have taken. */
final class GroupWriter implements AutoCloseable {
  /** A group's files as one snapshot has them, and the number of this attempt to rewrite them. */
  record Job(List<FileScanTask> files, Snapshot start, int attempt) {}

  private final FileIO io;
  private final GroupRunner runner;
  private final int atOnce;
  private final Semaphore turns;
  private final Set<Replacement> removable = ConcurrentHashMap.newKeySet();
  private volatile boolean isCancelled;

  GroupWriter(FileIO io, GroupRunner runner, int atOnce) {
    this.io = io;
    this.runner = runner;
    this.atOnce = atOnce;
    this.turns = new Semaphore(atOnce, true);
  }

  /**
   * @param onFailure takes a group whose writing failed, if that is not to end the run
   */
  GroupQueue<Job, Optional<Replacement>> start(
      List<Job> jobs, ProgressListener progress, @Nullable BiConsumer<Job, Exception> onFailure) {
    return new GroupQueue<>(
        jobs,
        atOnce,
        job -> {
          try {
            return Optional.of(write(job, progress));
          } catch (IOException | RuntimeException e) {
            if (isInterruption(e)) {
              isCancelled = true;
              throw e;
            }
            if (onFailure == null) {
              throw e;
            }
            onFailure.accept(job, e);
            return Optional.empty();
          }
        });
  }

  /** A socket's timeout is an {@link InterruptedIOException} too, but only that group's failure. */
  private static boolean isInterruption(Exception e) {
    return e.getClass() == InterruptedIOException.class || Thread.currentThread().isInterrupted();
  }

  /** Groups that are written again have a queue of their own, but count against the same limit. */
  private Replacement write(Job job, ProgressListener progress) throws IOException {
    try {
      turns.acquire();
    } catch (InterruptedException e) {
      throw Tasks.interrupted();
    }
    try {
      Replacement written =
          new Replacement(
              job.files(), runner.rewrite(job.files(), progress), job.start(), job.attempt());
      removable.add(written);
      return written;
    } finally {
      turns.release();
    }
  }

  /**
   * From the moment that a commit begins, only its sure failure lets the files be removed.
   *
   * @throws InterruptedIOException if a group was cancelled while these waited for their commit
   */
  void keep(List<Replacement> groups) throws InterruptedIOException {
    if (isCancelled) {
      throw new InterruptedIOException("the compaction was cancelled");
    }
    groups.forEach(removable::remove);
  }

  void release(List<Replacement> groups) {
    removable.addAll(groups);
  }

  void remove(Collection<Replacement> groups) {
    List<String> files =
        groups.stream().flatMap(group -> group.outputs().stream()).map(DataFile::location).toList();
    groups.forEach(removable::remove);
    NewFiles.remove(io, files);
  }

  @Override
  public void close() {
    try {
      runner.close();
    } finally {
      remove(List.copyOf(removable));
    }
  }
}
