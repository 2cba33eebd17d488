package dev.dovetail.bench.peer;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * A program that does whole jobs, found with {@link java.util.ServiceLoader}. It is timed in a JVM
 * of its own, where one instance does all of its jobs in turn.
 */
public interface Peer {
  /** The name in reports and in the ids of cells. */
  String name();

  /** Whether it replaces the files of the job's table, rather than only writing new files. */
  default boolean commits() {
    return false;
  }

  /** The jars for its JVM, if those of the harness would clash with them. */
  default List<Path> ownClassPath() throws IOException {
    return List.of();
  }

  default List<String> jvmOptions() {
    return List.of();
  }

  /**
   * Gets ready for a job. This is not timed, so it must not read ahead for the rewrite.
   *
   * @throws DeclinedException if the program cannot do such a job
   */
  Rewrite prepare(Job job) throws Exception;
}
