package dev.dovetail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Paths are made from URIs, and typed by a shell, so that the test's own locale has no say. */
@EnabledOnOs(OS.LINUX)
class OddPathsTest {
  private static final String FOLDER = "donn%C3%A9es%20100%25%3A%20x";
  private static final String PARTITION = "at=10%253A30%20K%C3%B6ln%3A";

  @TempDir Path temp;

  private Path path(String escaped) {
    return Path.of(URI.create(temp.toUri() + escaped));
  }

  private Outcome run(String language, String zone, String arguments) throws IOException {
    Path script = Files.writeString(temp.resolve("run.sh"), "exec \"$@\" " + arguments);
    ProcessBuilder java =
        Child.of(List.of("-XX:TieredStopAtLevel=1", "-Duser.language=" + language));
    java.command().addAll(0, List.of("sh", script.toString()));
    java.environment().putAll(Map.of("LC_ALL", "C", "TZ", zone));
    return Outcome.of(java.directory(temp.toFile()).start()).succeeds();
  }

  @Test
  void spacesAccentsPercentsAndColonsWorkInAnAsciiLocaleAndAnyZone() throws IOException {
    Path partition = Files.createDirectory(path(FOLDER)).resolve(path(PARTITION).getFileName());
    Files.move(DuckDb.smallFiles(temp.resolve("plain")), partition);

    run("tr", "Pacific/Kiritimati", "compact 'données 100%: x' --in-place --min-age 0");
    assertThat(partition.resolve("part-0.parquet")).doesNotExist();
    run("ar", "America/St_Johns", "compact 'données 100%: x' --in-place --undo");
    assertThat(partition.resolve("part-0.parquet")).exists();
    run("th", "UTC", "compact 'données 100%: x' -o 'à part' --verify");

    Path copy = Files.move(path("%C3%A0%20part/" + PARTITION), temp.resolve("copy"));
    assertThat(DuckDb.query("select count(distinct id) from FILES", copy)).containsExactly("3000");
  }
}
