package dev.dovetail.spark.internal;

import dev.dovetail.engine.EngineOptions;
import java.io.File;
import java.io.Serializable;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.memory.MemoryConsumer;
import org.apache.spark.memory.MemoryMode;

/**
 * What one task may use of its executor.
 *
 * @param ofMemory the fraction of the memory that the engine would take if it were alone
 */
record TaskShare(int threads, double ofMemory) implements Serializable {
  private static final long LEAST_MEMORY = 16 << 20;

  /** More than decoded rows need. Asking for all of a share would evict cached blocks in vain. */
  private static final long MEMORY_PER_INPUT_BYTE = 32;

  /** With temporary files on one of the disks that Spark was given, in a folder that it removes. */
  EngineOptions engineOptions(TaskContext task) {
    File[] disks = SparkEnv.get().blockManager().diskBlockManager().localDirs();
    return EngineOptions.defaults()
        .withThreads(threads)
        .withSpillDirectory(disks[Math.floorMod(task.taskAttemptId(), disks.length)].toPath());
  }

  /** Books the memory with Spark, which counts it against other tasks and may grant less. */
  Lease lease(TaskContext task, long inputBytes) {
    EngineOptions alone = engineOptions(task);
    long share = (long) (ofMemory * (double) alone.memory());
    Lease lease = new Lease(task, alone);
    lease.acquireMemory(Math.min(share, 4 * LEAST_MEMORY + MEMORY_PER_INPUT_BYTE * inputBytes));
    return lease;
  }

  /** Execution memory that is held until the engine is done. */
  static final class Lease extends MemoryConsumer implements AutoCloseable {
    private final EngineOptions options;

    private Lease(TaskContext task, EngineOptions options) {
      super(task.taskMemoryManager(), MemoryMode.ON_HEAP);
      this.options = options;
    }

    EngineOptions engineOptions() {
      return options.withMemory(Math.max(LEAST_MEMORY, getUsed()));
    }

    @Override
    public long spill(long size, MemoryConsumer trigger) {
      return 0;
    }

    @Override
    public void close() {
      freeMemory(getUsed());
    }
  }
}
