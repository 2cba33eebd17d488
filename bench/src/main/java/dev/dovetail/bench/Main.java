package dev.dovetail.bench;

import dev.dovetail.bench.fork.JobBenchmark;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** The entry point of {@code ./dovetail bench}. */
public final class Main {
  private Main() {}

  public static void main(String[] args) throws IOException {
    if (args.length > 0 && args[0].equals("jmh")) {
      // Whole jobs run only under the harness.
      List<String> options = new ArrayList<>(List.of(args).subList(1, args.length));
      options.addAll(List.of("-e", Pattern.quote(JobBenchmark.class.getName())));
      org.openjdk.jmh.Main.main(options.toArray(String[]::new));
    } else if (args.length > 0 && args[0].equals("skipping")) {
      System.exit(SkippingCommand.commandLine().execute(Arrays.copyOfRange(args, 1, args.length)));
    } else {
      System.exit(BenchCommand.commandLine().execute(args));
    }
  }
}
