package dev.dovetail.bench.micro;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

class KernelsTest {
  @Test
  void everyBenchmarkRuns(@TempDir Path cache) throws RunnerException {
    System.setProperty("dovetail.bench.cache", cache.toString());
    System.setProperty("jmh.ignoreLock", "true");

    Collection<RunResult> runs =
        new Runner(
                new OptionsBuilder()
                    .include(Kernel.class.getPackageName())
                    .param("rows", "5000")
                    .mode(Mode.SingleShotTime)
                    .forks(0)
                    .warmupIterations(0)
                    .measurementIterations(1)
                    .shouldFailOnError(true)
                    .verbosity(VerboseMode.SILENT)
                    .build())
            .run();

    assertThat(runs)
        .extracting(run -> run.getParams().getParam("tier"))
        .contains("rowgroup", "page", "row");
  }

  @Test
  void bothPackersDoTheSameWork() {
    BitPackingBenchmark benchmark = new BitPackingBenchmark();
    benchmark.width = 13;
    benchmark.fill();

    int[] ours = benchmark.unpack().clone();
    Arrays.fill(benchmark.packParquetJava(), (byte) 0);
    benchmark.packParquetJava();

    assertThat(benchmark.unpack()).isEqualTo(ours);
    assertThat(benchmark.unpackParquetJava()).isEqualTo(ours);
  }
}
