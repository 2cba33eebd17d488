package dev.dovetail.bench.fork;

import dev.dovetail.bench.data.Folders;
import dev.dovetail.bench.peer.Peer;
import dev.dovetail.bench.peer.Rewrite;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.openjdk.jmh.util.Statistics;

/** One phase of a cell, run by JMH inside this JVM. */
final class Trial {
  private final Request.Phase phase;
  private final Rewrite rewrite;
  private Rewrite.@Nullable Notes notes;
  private Duration cpuAtStart = Duration.ZERO;
  private Duration cpu = Duration.ZERO;
  private long runs;

  Trial(Peer peer, Request.Phase phase) throws Exception {
    this.phase = phase;
    resetTable();
    rewrite = peer.prepare(phase.job());
  }

  Reply.Timed measure() throws IOException, RunnerException {
    JobBenchmark.use(this);
    PeakMemory.reset();
    Statistics seconds =
        new Runner(
                new OptionsBuilder()
                    .include(Pattern.quote(JobBenchmark.class.getName()))
                    // This JVM is the fork. One for each cell would mostly time Spark's start.
                    .forks(0)
                    .mode(Mode.SampleTime)
                    .timeUnit(TimeUnit.SECONDS)
                    .warmupIterations(0)
                    .measurementIterations(phase.rounds())
                    .measurementTime(TimeValue.milliseconds(phase.roundMillis()))
                    // Otherwise JMH adds untimed runs before and after each round.
                    .syncIterations(false)
                    .timeout(TimeValue.hours(1))
                    .shouldFailOnError(true)
                    .verbosity(VerboseMode.SILENT)
                    .build())
            .runSingle()
            .getPrimaryResult()
            .getStatistics();
    double median = seconds.getPercentile(50);
    return new Reply.Timed(
        new Timing(
            median,
            (seconds.getPercentile(75) - seconds.getPercentile(25)) / median,
            seconds.getN(),
            cpu.toNanos() / 1e9 / runs,
            PeakMemory.bytes()),
        Objects.requireNonNull(notes));
  }

  void beforeRun() throws IOException {
    resetTable();
    cpuAtStart = processCpu();
  }

  void run() throws Exception {
    notes = rewrite.run();
  }

  void afterRun() {
    cpu = cpu.plus(processCpu().minus(cpuAtStart));
    runs++;
  }

  private void resetTable() throws IOException {
    Folders.delete(phase.job().table());
    Folders.copy(phase.pristineTable(), phase.job().table());
    Files.createDirectories(phase.job().output());
  }

  private static Duration processCpu() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
  }
}
