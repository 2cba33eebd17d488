package dev.dovetail.bench;

import dev.dovetail.bench.data.DataCache;
import dev.dovetail.bench.data.Dataset;
import dev.dovetail.bench.data.Folders;
import dev.dovetail.bench.peer.DuckDb;
import dev.dovetail.bench.report.Figures;
import dev.dovetail.bench.report.MarkdownTable;
import dev.dovetail.bench.suite.Preset;
import dev.dovetail.bench.suite.Workload;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code dovetail bench skipping}. Nothing in it is timed, so its figures hold on any machine. */
@Command(
    name = "dovetail bench skipping",
    sortOptions = false,
    description =
        "Clusters store_sales along curves, at once and as rows arrive, and prints the share of the"
            + " rows that an equality filter reads.",
    footer = "Exit status: 0 done; 1 a limit was missed; 2 wrong usage.")
@SuppressWarnings("NullAway.Init") // picocli sets the spec.
final class SkippingCommand implements Callable<Integer> {
  private static final List<List<String>> PAIRS =
      List.of(
          List.of("ss_item_sk", "ss_customer_sk"),
          List.of("ss_customer_sk", "ss_sold_date_sk"),
          List.of("ss_item_sk", "ss_store_sk"));
  private static final long FULL_TARGET = 8 << 20;

  /** Over the square root of the number of row groups, which is what an even grid reads. */
  private static final double CURVE_LIMIT = 1.35;

  private static final double ROUND_LIMIT = 0.25;
  private static final double FIRST_REWRITE_LIMIT = 0.1;

  @Spec private CommandSpec spec;

  @Option(
      names = "--rows",
      paramLabel = "N",
      description =
          "Rows to generate. Files are 8 MiB at 10 million, the default, and shrink with them.")
  private long rows = Preset.FULL_ROWS;

  @Option(
      names = "--input",
      paramLabel = "DIR",
      description = "Take store_sales from these Parquet files, with field ids 1 to 23, instead.")
  private @Nullable Path input;

  @Option(names = "--curve", paramLabel = "hilbert|zorder", description = "Default: hilbert.")
  private String curve = "hilbert";

  @Option(names = "--rounds", paramLabel = "N", description = "Appends of 5%% each. Default: 20.")
  private int rounds = 20;

  @Option(names = "--cache", paramLabel = "DIR", description = "Where generated data is kept.")
  private Path cache = DataCache.DEFAULT_FOLDER;

  @Option(names = "--scratch", paramLabel = "DIR", description = "Where the tables go.")
  private Path scratch = Path.of(System.getProperty("java.io.tmpdir"));

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  private final List<String> misses = new ArrayList<>();

  static CommandLine commandLine() {
    return new CommandLine(new SkippingCommand())
        .setExpandAtFiles(false)
        .setExecutionExceptionHandler(
            (e, line, parsed) -> {
              line.getErr().println(line.getCommandName() + ": " + e.getMessage());
              return e instanceof IllegalArgumentException ? 2 : 1;
            });
  }

  @Override
  public Integer call() throws IOException, SQLException {
    Preset preset = new Preset(rows, 1, 1, Runtime.getRuntime().availableProcessors());
    DataCache data = new DataCache(cache);
    List<Path> files = inputs(preset, data);
    PrintWriter out = spec.commandLine().getOut();
    try (Scratch space = new Scratch(scratch, data, preset.threads());
        DuckDb db = new DuckDb(preset.threads())) {
      long count = db.numbers("SELECT count(*) FROM " + DuckDb.rowsOf(files)).get(0)[0];
      long target = FULL_TARGET * count / Preset.FULL_ROWS;
      out.printf("%s rows, in files of %s.%n%n", count, Figures.mebibytes(target));
      MarkdownTable curves =
          new MarkdownTable(List.of("Order", "Row groups", "First key", "Second key", "Limit"));
      List<SkippingTrial> trials = new ArrayList<>();
      for (List<String> keys : PAIRS) {
        Path folder = space.root().resolve("pair-" + trials.size());
        SkippingTrial trial = new SkippingTrial(folder, files, order(keys), target, db);
        trials.add(trial);
        curves.add(firstRun(trial, keys));
      }
      out.println(curves);
      if (rounds > 0) {
        out.println(grow(trials.get(0), PAIRS.get(0)));
      }
    }
    misses.forEach(miss -> spec.commandLine().getErr().println("missed: " + miss));
    return misses.isEmpty() ? 0 : 1;
  }

  private List<Path> inputs(Preset preset, DataCache data) throws IOException {
    if (input == null) {
      Dataset set = Workload.storeSales(preset, false, 1, "snappy").input();
      data.fill(Set.of(set), it -> spec.commandLine().getErr().println("generating " + it.name()));
      return data.files(set);
    }
    List<Path> files =
        Files.isDirectory(input) ? Folders.parquetFiles(input.toAbsolutePath()) : List.of();
    if (files.isEmpty()) {
      throw new IllegalArgumentException(input + " is no folder of .parquet files");
    }
    return files;
  }

  private String order(List<String> keys) {
    return curve + "(" + String.join(", ", keys) + ")";
  }

  private List<String> firstRun(SkippingTrial trial, List<String> keys)
      throws IOException, SQLException {
    trial.cluster();
    Layouts layout = trial.layout();
    double limit = CURVE_LIMIT / Math.sqrt((double) layout.rowGroups());
    List<String> row = new ArrayList<>(List.of(order(keys), "" + layout.rowGroups()));
    for (String key : keys) {
      row.add(share(layout.shareRead(key), limit, key + " under " + order(keys)));
    }
    row.add(Figures.share(limit));
    return row;
  }

  private String grow(SkippingTrial trial, List<String> keys) throws IOException, SQLException {
    MarkdownTable table =
        new MarkdownTable(List.of("Round", "Rewritten", "Of the table", keys.get(0), keys.get(1)));
    long rewritten = 0;
    for (int round = 1; round <= rounds; round++) {
      trial.addRows(round);
      long size = Folders.bytes(trial.layout().files());
      long bytes = trial.cluster().before().bytes();
      rewritten += bytes;
      double limit = round == 1 ? FIRST_REWRITE_LIMIT : 1;
      List<String> row = new ArrayList<>(List.of("" + round, Figures.mebibytes(bytes)));
      row.add(share((double) bytes / (double) size, limit, "the bytes of round " + round));
      for (String key : keys) {
        row.add(share(trial.layout().shareRead(key), ROUND_LIMIT, key + " in round " + round));
      }
      table.add(row);
    }
    return "%s%nThe rounds rewrote %s in all. The table now has %s."
        .formatted(
            table,
            Figures.mebibytes(rewritten),
            Figures.mebibytes(Folders.bytes(trial.layout().files())));
  }

  private String share(double share, double limit, String what) {
    if (share > limit) {
      misses.add(what + ": " + Figures.share(share) + " is over " + Figures.share(limit));
    }
    return Figures.share(share);
  }
}
