package dev.dovetail.cli;

import dev.dovetail.engine.EngineOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say with what resources files are rewritten. */
final class EngineArguments {
  @Option(
      names = "--tiers",
      order = 30,
      paramLabel = "TIER",
      split = ",",
      description =
          "The rewriters that may be used: rowgroup, page, row. Default: all on the class path.")
  private @Nullable List<String> tiers;

  @Option(names = "--threads", order = 31, paramLabel = "N", description = "Default: all cores.")
  private @Nullable Integer threads;

  @Option(
      names = "--memory",
      order = 32,
      paramLabel = "SIZE",
      converter = ByteSize.class,
      description = "Input and output held at once. Default: half the Java heap.")
  private @Nullable Long memory;

  @Option(
      names = "--spill-dir",
      order = 33,
      paramLabel = "DIR",
      description =
          "Where to keep temporary files, in a private folder that is removed afterwards. Default: the system's.")
  private @Nullable Path spillDirectory;

  EngineOptions engine() {
    EngineOptions options = EngineOptions.defaults();
    if (threads != null) {
      options = options.withThreads(threads);
    }
    if (memory != null) {
      long heap = Runtime.getRuntime().maxMemory();
      if (memory > heap) {
        throw new IllegalArgumentException(
            "--memory is more than the Java heap of "
                + ByteSize.format(heap)
                + "; lower it, or set "
                + ByteSize.heapOption(2 * memory));
      }
      options = options.withMemory(RewriteOptions.atLeast(1 << 20, memory, "--memory"));
    }
    if (spillDirectory != null) {
      if (Files.exists(spillDirectory) && !Files.isDirectory(spillDirectory)) {
        throw new IllegalArgumentException("--spill-dir " + spillDirectory + " is not a folder");
      }
      options = options.withSpillDirectory(spillDirectory);
    }
    if (tiers != null) {
      if (tiers.isEmpty()) {
        throw new IllegalArgumentException("--tiers needs a name, such as rowgroup, page or row");
      }
      options = options.withTiers(tiers.stream().map(String::strip).toArray(String[]::new));
    }
    return options;
  }
}
