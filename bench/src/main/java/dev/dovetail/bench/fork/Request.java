package dev.dovetail.bench.fork;

import dev.dovetail.bench.peer.Job;
import java.nio.file.Path;

/** One cell's work for a peer's JVM. It travels as a line of JSON. */
public record Request(Phase warmUp, Phase timed) {
  /**
   * Runs of one job. A round repeats it until its time is spent, and at least once.
   *
   * @param pristineTable copied to the job's table before each run
   */
  public record Phase(Job job, Path pristineTable, int rounds, long roundMillis) {}
}
