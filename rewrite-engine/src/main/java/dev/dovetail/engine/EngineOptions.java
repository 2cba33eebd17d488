package dev.dovetail.engine;

import java.io.Serializable;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The resources and rewriters that a job may use.
 *
 * @param memory bytes of input and output that may be held at once
 * @param tiers names of the rewriters to use; empty for all that the class path has
 * @param prefetchIndexes whether a row group's indexes are read in one request; off only to measure
 *     it
 * @param spillDirectory where temporary folders are made; null for the system's place
 */
public record EngineOptions(
    int threads,
    long memory,
    Set<String> tiers,
    boolean prefetchIndexes,
    @Nullable String spillDirectory)
    implements Serializable {
  private static final long LEAST_MEMORY = 1 << 20;

  /** Twice the buffers that a thread needs for pages of 1 MiB. */
  private static final long MEMORY_PER_THREAD = 16 << 20;

  /** So many are allowed whatever the budget, as their buffers fit any heap. */
  private static final int ALWAYS_AFFORDABLE = 2;

  public EngineOptions {
    if (threads < 1) {
      throw new IllegalArgumentException("threads must be at least 1, not " + threads);
    }
    if (memory < LEAST_MEMORY) {
      throw new IllegalArgumentException("memory must be at least 1 MiB, not " + memory + " bytes");
    }
    tiers = Set.copyOf(tiers);
  }

  /** All cores, half of the heap and every rewriter. */
  public static EngineOptions defaults() {
    Runtime runtime = Runtime.getRuntime();
    return new EngineOptions(
        runtime.availableProcessors(), runtime.maxMemory() / 2, Set.of(), true, null);
  }

  public EngineOptions withThreads(int count) {
    return new EngineOptions(count, memory, tiers, prefetchIndexes, spillDirectory);
  }

  public EngineOptions withMemory(long bytes) {
    return new EngineOptions(threads, bytes, tiers, prefetchIndexes, spillDirectory);
  }

  public EngineOptions withTiers(String... names) {
    return new EngineOptions(
        threads, memory, new HashSet<>(Arrays.asList(names)), prefetchIndexes, spillDirectory);
  }

  public EngineOptions withPrefetchIndexes(boolean on) {
    return new EngineOptions(threads, memory, tiers, on, spillDirectory);
  }

  public EngineOptions withSpillDirectory(Path folder) {
    return new EngineOptions(threads, memory, tiers, prefetchIndexes, folder.toString());
  }

  /** The threads that are used: fewer than allowed if their buffers would outweigh the memory. */
  public int affordableThreads() {
    return (int) Math.min(threads, Math.max(ALWAYS_AFFORDABLE, memory / MEMORY_PER_THREAD));
  }

  /** Where this machine makes temporary folders. */
  public Path spillPath() {
    return Path.of(spillDirectory != null ? spillDirectory : System.getProperty("java.io.tmpdir"));
  }
}
