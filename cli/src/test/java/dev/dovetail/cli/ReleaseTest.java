package dev.dovetail.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** A service that embeds the library gets back all that a job took, however the job ends. */
@Timeout(60)
@EnabledOnOs(OS.LINUX)
class ReleaseTest {
  @TempDir Path temp;

  @Test
  void noThreadHandleOrHiddenFileOutlivesAJob() throws IOException {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    Path in = DuckDb.smallFiles(temp.resolve("in"));

    Outcome.of("compact", in, "-o", temp.resolve("out"), "--codec", "zstd", "--verify").succeeds();
    Outcome.of("compact", in, "--in-place", "--min-age=0", "--codec", "gzip").succeeds();
    Outcome.of("compact", in, "--in-place", "--undo").succeeds();
    byte[] damaged = Files.readAllBytes(in.resolve("part-2.parquet"));
    Arrays.fill(damaged, 4, 40, (byte) 0xff);
    Files.write(in.resolve("part-2.parquet"), damaged);
    Outcome.of("compact", in, "-o", temp.resolve("failed")).fails(1, "part-2.parquet");
    Outcome.of("compact", in, "--in-place", "--min-age=0").fails(1, "part-2.parquet");

    assertThat(openFiles()).noneMatch(file -> file.startsWith(temp));
    try (Stream<Path> all = Files.walk(temp)) {
      assertThat(all).noneMatch(path -> path.getFileName().toString().startsWith("."));
    }
    // The verifier's threads end a second after their last task.
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (!before.contains(thread) && thread.getName().startsWith("dovetail")) {
        assertThatCode(() -> thread.join(20_000)).doesNotThrowAnyException();
        assertThat(thread.isAlive()).as(thread.getName()).isFalse();
      }
    }
  }

  private static List<Path> openFiles() throws IOException {
    List<Path> files = new ArrayList<>();
    try (Stream<Path> handles = Files.list(Path.of("/proc/self/fd"))) {
      for (Path handle : handles.toList()) {
        if (Files.exists(handle)) {
          files.add(Files.readSymbolicLink(handle));
        }
      }
    }
    return files;
  }
}
