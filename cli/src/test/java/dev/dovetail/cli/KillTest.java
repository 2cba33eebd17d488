package dev.dovetail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Real processes and real signals. A swap of many files lasts long enough to be hit. */
@Timeout(120)
@EnabledOnOs({OS.LINUX, OS.MAC})
class KillTest {
  private static final int FOLDERS = 12;
  private static final int FILES = 60;

  @TempDir Path temp;
  private Path in;
  private Process process;

  @BeforeEach
  void writeInputs() throws IOException {
    in = temp.resolve("in");
    Path sample = DuckDb.write(temp.resolve("sample"), "select range id from range(10)", "");
    for (int i = 0; i < FOLDERS * FILES; i++) {
      Files.copy(
          sample, Files.createDirectories(folder(i / FILES)).resolve(i % FILES + ".parquet"));
    }
  }

  @AfterEach
  void endProcess() {
    process.destroyForcibly();
  }

  private Path folder(int n) {
    return in.resolve("day=" + (10 + n));
  }

  private Object[] inPlace() {
    return new Object[] {"compact", in, "--in-place", "--min-age=0", "--keep-originals=0"};
  }

  private void startAndAwaitTheFirstSwap() throws IOException {
    process = Child.quick(inPlace()).start();
    Child.await(process, () -> !Files.exists(folder(0).resolve("0.parquet")));
  }

  private long rows() throws IOException {
    return Long.parseLong(DuckDb.query("select count(*) from FILES", in).get(0));
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> all = Files.walk(in)) {
      return all.sorted().toList();
    }
  }

  @Test
  void aRunKilledInItsSwapLosesNothingAndBlocksNobody() throws IOException {
    startAndAwaitTheFirstSwap();
    process.destroyForcibly().onExit().join();

    assertThat(process.exitValue()).isEqualTo(137);
    assertThat(rows()).isGreaterThanOrEqualTo(10 * FOLDERS * FILES);
    Outcome.of(inPlace()).succeeds();
    assertThat(rows()).isEqualTo(10 * FOLDERS * FILES);
    assertThat(files()).hasSize(1 + 2 * FOLDERS);
  }

  @Test
  void aLivingRunKeepsOthersOutAndTakesItsSwapBackWhenTerminated() throws IOException {
    List<Path> before = files();
    process = Child.quick(inPlace()).start();
    Child.await(process, () -> folder(0).toFile().list().length > FILES);
    Child.signal(process, "STOP");

    Outcome.of(inPlace()).fails(1, "another run");
    Outcome.of("compact", folder(1), "--in-place", "--undo").fails(1, "another run");

    Child.signal(process, "CONT");
    Child.await(process, () -> !Files.exists(folder(0).resolve("0.parquet")));
    // The JVM treats Ctrl-C alike, but a build in the background passes that signal on as ignored.
    process.toHandle().destroy();
    Outcome.of(process).fails(143, "interrupted");
    assertThat(files()).isEqualTo(before);
  }
}
