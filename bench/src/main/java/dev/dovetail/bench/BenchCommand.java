package dev.dovetail.bench;

import com.fasterxml.jackson.core.JacksonException;
import dev.dovetail.bench.data.DataCache;
import dev.dovetail.bench.peer.Peer;
import dev.dovetail.bench.report.Report;
import dev.dovetail.bench.result.CellResult;
import dev.dovetail.bench.result.Comparison;
import dev.dovetail.bench.result.Conditions;
import dev.dovetail.bench.result.Results;
import dev.dovetail.bench.suite.Cell;
import dev.dovetail.bench.suite.Guests;
import dev.dovetail.bench.suite.Preset;
import dev.dovetail.bench.suite.Suite;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code dovetail bench}. */
@Command(
    name = "dovetail bench",
    sortOptions = false,
    customSynopsis = {
      "dovetail bench [--quick] [OPTION...] -o DIR",
      "       dovetail bench skipping [OPTION...]",
      "       dovetail bench jmh [REGEX...] [JMH OPTION...]"
    },
    description = {
      "Times Dovetail's tiers beside Spark, DuckDB, ParquetRewriter and iceberg-data, and writes"
          + " results.json, report.md and charts.",
      "The second form measures how much clustered tables let a filter skip.",
      "The third runs the JMH benchmarks of single tiers and kernels; 'jmh -l' lists them."
    },
    footer = "Exit status: 0 done; 1 a cell failed or regressed; 2 wrong usage.")
@SuppressWarnings("NullAway.Init") // picocli sets the spec.
final class BenchCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "DIR",
      description = "A new or empty folder.")
  private @Nullable Path output;

  @Mixin private PresetOptions what = new PresetOptions();

  @Option(names = "--list", description = "Print the ids of the cells, and run none.")
  private boolean list;

  @Option(
      names = "--compare",
      paramLabel = "OLD.json",
      description = "Exit 1 if a ratio to the baseline fell, or an output grew, since this run.")
  private @Nullable Path compare;

  @Option(
      names = "--tolerance",
      paramLabel = "PERCENT",
      description = "How much slower is still noise, on top of the runs' spread. Default: 25.")
  private double tolerance = 25;

  @Option(
      names = "--cache",
      paramLabel = "DIR",
      description = "Where generated data is kept. Default: ~/.cache/dovetail-bench.")
  private Path cache = DataCache.DEFAULT_FOLDER;

  @Option(
      names = "--scratch",
      paramLabel = "DIR",
      description =
          "Where timed outputs go; /dev/shm takes the disk out of the times. Default: the"
              + " system's temporary folder.")
  private @Nullable Path scratch;

  @Option(names = "--json", description = "Also print results.json.")
  private boolean json;

  @Option(names = "--verbose", description = "Add the stack trace to an error.")
  private boolean verbose;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  static CommandLine commandLine() {
    BenchCommand command = new BenchCommand();
    return new CommandLine(command)
        .setExpandAtFiles(false)
        .setParameterExceptionHandler(
            (e, args) -> command.fail(e, e.getMessage() + "; see dovetail bench --help", 2))
        .setExecutionExceptionHandler(
            (e, line, parsed) ->
                e instanceof IllegalArgumentException
                    ? command.fail(e, String.valueOf(e.getMessage()), 2)
                    : command.fail(e, e.toString(), 1));
  }

  private int fail(Exception e, String message, int status) {
    err().println("dovetail bench: " + message);
    if (verbose) {
      e.printStackTrace(err());
    }
    return status;
  }

  private PrintWriter err() {
    return spec.commandLine().getErr();
  }

  @Override
  public Integer call() throws IOException, SQLException {
    PrintWriter out = spec.commandLine().getOut();
    Preset preset = what.preset();
    List<Peer> peers = Harness.findPeers();
    List<Suite> suites = Suite.all(preset, Guests.among(peers));
    List<Cell> cells = what.select(suites);
    if (list) {
      cells.forEach(cell -> out.println(cell.id()));
      return 0;
    }
    Optional<Comparison> comparison = comparison();
    comparison.ifPresent(it -> it.requireComparable(preset, cells));
    Path folder = createOutput();
    Report report = new Report(folder, suites);
    DataCache data = new DataCache(cache);
    Results results;
    Path parent =
        Objects.requireNonNullElse(scratch, Path.of(System.getProperty("java.io.tmpdir")));
    try (Scratch space = new Scratch(parent, data, preset.threads())) {
      String command =
          "./dovetail bench"
              + what.asTyped()
              + (scratch == null ? "" : " --scratch SCRATCH")
              + " -o DIR";
      results =
          new Harness(peers, cells, Conditions.here(command, preset, space.root()), report, err())
              .run(data, space, Files.createDirectories(folder.resolve("logs")));
    }
    drawCharts(report, results);
    out.println(json ? results.toJson().strip() : "wrote " + folder.resolve("report.md"));

    List<String> faults = new ArrayList<>();
    results.cells().stream()
        .filter(cell -> cell.status() == CellResult.Status.FAILED)
        .forEach(cell -> faults.add("failed: " + cell.id() + ": " + cell.problem()));
    comparison.ifPresent(
        it -> it.regressions(results).forEach(line -> faults.add("regressed: " + line)));
    faults.forEach(err()::println);
    return faults.isEmpty() ? 0 : 1;
  }

  private Optional<Comparison> comparison() {
    if (!(tolerance >= 0)) {
      throw new IllegalArgumentException("--tolerance must be at least 0, not " + tolerance);
    }
    try {
      return compare == null
          ? Optional.empty()
          : Optional.of(new Comparison(Results.read(compare), tolerance / 100));
    } catch (JacksonException e) {
      throw new IllegalArgumentException(
          compare + " is not the results.json of a run: " + e.getOriginalMessage(), e);
    } catch (IOException e) {
      throw new IllegalArgumentException("cannot read " + e.getMessage(), e);
    }
  }

  private Path createOutput() throws IOException {
    if (output == null) {
      throw new IllegalArgumentException("name a folder for the results with -o DIR");
    }
    if (!Files.isRegularFile(output)) {
      try (Stream<Path> entries = Files.list(Files.createDirectories(output))) {
        if (entries.findAny().isEmpty()) {
          return output;
        }
      }
    }
    throw new IllegalArgumentException(output + " is not a new or empty folder; name another");
  }

  /** Some headless JDKs are installed without the native libraries for drawing text. */
  private void drawCharts(Report report, Results results) throws IOException {
    try {
      report.writeCharts(results);
    } catch (UnsatisfiedLinkError e) {
      err().println("no charts, since this JDK cannot draw text: " + e.getMessage());
    }
    report.writeText(results);
  }
}
