package dev.dovetail.format.write;

import java.util.function.Consumer;

/** Threads that have no chunk to build, as when one column holds most of a row group. */
public interface SpareThreads {
  /** Whether one is idle, and may hold a page of that size. */
  boolean canTake(int pageBytes);

  /** Runs a task with a workspace of its own. It may start late or never, so do not wait for it. */
  void start(Consumer<Workspace> task);
}
