package dev.dovetail.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;

class ManualTest {
  private static final String COMMAND = "./dovetail bench ";

  /** They take minutes to run. */
  @Test
  void theBenchmarkExamplesParse() throws IOException, CommandLineOptionException {
    List<String> lines = new ArrayList<>();
    for (String page : List.of("README.md", "docs/benchmarks.md", "docs/harness.md")) {
      lines.addAll(Files.readAllLines(Path.of("..", page)));
    }
    lines.removeIf(line -> !line.startsWith(COMMAND));
    assertThat(lines).isNotEmpty();
    for (String line : lines) {
      Process shell =
          new ProcessBuilder("sh", "-c", line.replace(COMMAND, "printf '%s\\n' ")).start();
      String[] words = shell.inputReader(StandardCharsets.UTF_8).lines().toArray(String[]::new);
      String[] rest = Arrays.copyOfRange(words, 1, words.length);
      switch (words[0]) {
        case "jmh" -> assertThat(new CommandLineOptions(rest).getIncludes()).isNotEmpty();
        case "skipping" -> SkippingCommand.commandLine().parseArgs(rest);
        default -> BenchCommand.commandLine().parseArgs(words);
      }
    }
  }
}
