package dev.dovetail.cli;

import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Runs the common jobs on a folder of samples, into a scratch folder. The launcher archives the
 * classes that this loads.
 */
public final class Rehearsal {
  private static final List<List<String>> JOBS =
      List.of(
          List.of("--codec", "snappy", "--copy-row-groups-over", "0", "--json"),
          List.of("--codec", "zstd", "--copy-row-groups-over", "0"),
          List.of("--copy-row-groups-over", "0"),
          List.of("--codec", "snappy"),
          List.of("--codec", "zstd", "--tiers", "row"));

  private Rehearsal() {}

  public static void main(String[] args) {
    PrintWriter log = new PrintWriter(System.err, false, StandardCharsets.UTF_8);
    Console console = new Console(log, log, true);
    // Each job reads the last one's output, so that every codec is both written and read.
    String input = args[0];
    for (int i = 0; i < JOBS.size(); i++) {
      String output = Path.of(args[1], "job-" + i).toString();
      Stream<String> paths = Stream.of("compact", input, "-o", output);
      Commands.run(console, Stream.concat(paths, JOBS.get(i).stream()).toArray(String[]::new));
      input = output;
    }
    Commands.run(console, "inspect", input);
  }
}
