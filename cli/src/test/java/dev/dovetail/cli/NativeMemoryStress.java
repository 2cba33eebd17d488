package dev.dovetail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Many jobs in one process, whose heap is resident from the start: any growth is native. */
@EnabledOnOs(OS.LINUX)
class NativeMemoryStress {
  private static final int WARM_UP = 40;
  private static final int JOBS = 120;

  @Test
  void aProcessDoesNotGrowWithItsJobs(@TempDir Path temp) throws IOException {
    DuckDb.write(temp.resolve("in/a.parquet"), "select md5(range::varchar) from range(8000)", "");
    ProcessBuilder java =
        Child.running(
            NativeMemoryStress.class,
            System.getProperty("java.class.path"),
            List.of(
                "-Xms64m",
                "-Xmx64m",
                "-XX:+AlwaysPreTouch",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1"),
            temp);

    long kibibytes = Long.parseLong(Outcome.of(java.start()).succeeds().out().strip());

    System.out.println("Native memory: " + kibibytes + " KiB more after " + JOBS + " jobs");
    assertThat(kibibytes).isLessThan(64 << 10);
  }

  public static void main(String[] args) throws IOException {
    long warm = 0;
    for (int job = 0; job < WARM_UP + JOBS; job++) {
      warm = job == WARM_UP ? residentKibibytes() : warm;
      Outcome.of(
              "compact",
              Path.of(args[0], "in"),
              "-o",
              Path.of(args[0], "out" + job),
              "--codec",
              "zstd:9")
          .succeeds();
    }
    System.out.println(residentKibibytes() - warm);
  }

  private static long residentKibibytes() throws IOException {
    return Files.readAllLines(Path.of("/proc/self/status")).stream()
        .filter(line -> line.startsWith("VmRSS:"))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
        .sum();
  }
}
