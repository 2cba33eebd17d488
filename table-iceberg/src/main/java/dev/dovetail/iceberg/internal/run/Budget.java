package dev.dovetail.iceberg.internal.run;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.EngineOptions;
import dev.dovetail.engine.ProgressListener;
import dev.dovetail.iceberg.internal.rewrite.GroupOutcome;
import dev.dovetail.iceberg.internal.rewrite.GroupRewriter;
import dev.dovetail.iceberg.internal.rewrite.GroupRunner;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.iceberg.FileScanTask;

/** The bytes and time that a run may spend on rewriting. Many threads may draw on it. */
public final class Budget {
  private static final String SPENT = "the budget does not cover it";

  private final AtomicLong bytes;
  private final Instant deadline;

  public Budget(long bytes, Instant deadline) {
    this.bytes = new AtomicLong(bytes);
    this.deadline = deadline;
  }

  public static Budget unlimited() {
    return new Budget(Long.MAX_VALUE, Instant.MAX);
  }

  public boolean hasTime() {
    return Instant.now().isBefore(deadline);
  }

  public long bytesLeft() {
    return hasTime() ? bytes.get() : 0;
  }

  /** Takes the bytes, if all of them are left and there is still time. */
  public boolean take(long count) {
    return hasTime() && bytes.getAndUpdate(left -> left >= count ? left - count : left) >= count;
  }

  public static boolean isRefusal(CompactionResult.Skipped skip) {
    return skip.reason().equals(SPENT);
  }

  /** Runners in this JVM, which skip the groups that the budget does not cover. */
  public GroupRunner.Factory runners(EngineOptions engine) {
    return (table, spec, groups) -> new Limited(new GroupRewriter(table, spec, engine));
  }

  private final class Limited implements GroupRunner {
    private final GroupRunner runner;

    Limited(GroupRunner runner) {
      this.runner = runner;
    }

    @Override
    public GroupOutcome rewrite(List<FileScanTask> files, ProgressListener progress)
        throws IOException {
      if (take(files.stream().mapToLong(FileScanTask::length).sum())) {
        return runner.rewrite(files, progress);
      }
      List<CompactionResult.Skipped> skipped =
          files.stream()
              .map(task -> new CompactionResult.Skipped(task.file().location(), SPENT))
              .toList();
      return new GroupOutcome(List.of(), List.of(), CompactionResult.skipping(skipped));
    }

    @Override
    public void close() {
      runner.close();
    }
  }
}
