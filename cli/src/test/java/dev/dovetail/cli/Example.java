package dev.dovetail.cli;

import java.io.IOException;
import java.util.List;

/** A line of the manual that calls the launcher. */
record Example(String page, String line) {
  /** It takes minutes, and is not in this module's jar. */
  boolean isBenchmark() {
    return line.startsWith("./dovetail bench ");
  }

  boolean needsServer() {
    return line.contains("# needs a server");
  }

  /** The arguments that a shell would pass on. */
  List<String> arguments() throws IOException {
    String print = "printf '%s\\n' " + line.substring(line.indexOf(' '));
    return Outcome.of(new ProcessBuilder("sh", "-c", print).start())
        .succeeds()
        .out()
        .lines()
        .toList();
  }

  @Override
  public String toString() {
    return page + ": " + line;
  }
}
