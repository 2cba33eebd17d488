package dev.dovetail.bench.fork;

import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** What JMH sees of a {@link Trial}. JMH creates this itself, so the trial comes in a static. */
@State(Scope.Thread)
public class JobBenchmark {
  private static volatile @Nullable Trial next;

  private final Trial trial = Objects.requireNonNull(next);

  static void use(Trial trial) {
    next = trial;
  }

  @Setup(Level.Invocation)
  public void before() throws IOException {
    trial.beforeRun();
  }

  @Benchmark
  public void rewrite() throws Exception {
    trial.run();
  }

  @TearDown(Level.Invocation)
  public void after() {
    trial.afterRun();
  }
}
