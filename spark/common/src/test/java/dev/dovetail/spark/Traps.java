package dev.dovetail.spark;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.TaskContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.SparkPlugin;

/** Stops tasks at exact points. A test sets a trap as a local property of its jobs. */
public final class Traps implements SparkPlugin {
  /** The number of a task that waits, before it begins, until it is killed. */
  static final String HOLD = "traps.hold";

  private static final ThreadLocal<TaskContext> RUNNING = new ThreadLocal<>();

  /**
   * A file to create. The executor that does so dies, just after its task has written new data
   * files and before it has told the driver.
   */
  static final String DIE = "traps.die";

  @Override
  public DriverPlugin driverPlugin() {
    return null;
  }

  @Override
  public ExecutorPlugin executorPlugin() {
    return new ExecutorPlugin() {
      @Override
      public void onTaskStart() {
        TaskContext task = TaskContext.get();
        RUNNING.set(task);
        while (Integer.toString(task.partitionId()).equals(task.getLocalProperty(HOLD))
            && !task.isInterrupted()) {
          java.util.concurrent.locks.LockSupport.parkNanos(10_000_000);
        }
      }

      @Override
      public void onTaskSucceeded() {
        TaskContext task = RUNNING.get();
        String marker = task.getLocalProperty(DIE);
        if (marker != null
            && task.partitionId() > 1
            && task.taskMetrics().outputMetrics().bytesWritten() > 0) {
          try {
            Files.createFile(Path.of(marker));
            Runtime.getRuntime().halt(1);
          } catch (FileAlreadyExistsException e) {
            // Another executor has died already.
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        }
      }
    };
  }
}
