package dev.dovetail.cli;

import dev.dovetail.format.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The commands. Only the one that is called gets loaded, since picocli's reflection is slow. */
enum Commands {
  COMPACT("Merge small Parquet files into large ones, in folders or an Iceberg table"),
  INSPECT("Show where the bytes are and what is wrong with the layout"),
  VERIFY("Check that two sets of files hold the same rows"),
  COLUMN_USAGE("Show each column's bytes beside how often queries read it"),
  ADVISE("Suggest what to expire, sort on or index, with the evidence"),
  EXPIRE_COLUMNS("Set columns to null in old rows, without decoding the others"),
  RECOMPRESS("Recompress a table's old files with a stronger codec"),
  EXPIRE_SNAPSHOTS("Remove old snapshots and the files that only they need"),
  REMOVE_ORPHAN_FILES("Delete the files in a table's location that nothing refers to"),
  POLICY("Show, set or unset a table's policies"),
  MAINTAIN("Compact tables and apply their policies, within a budget"),
  GENERATE("Write TPC-DS store_sales as a folder or a table"),
  DEMO("Generate a table of small files, compact it and check the result");

  private final String summary;

  Commands(String summary) {
    this.summary = summary;
  }

  Subcommand create() {
    return switch (this) {
      case COMPACT -> new CompactCommand();
      case INSPECT -> new InspectCommand();
      case VERIFY -> new VerifyCommand();
      case COLUMN_USAGE -> new ColumnUsageCommand();
      case ADVISE -> new AdviseCommand();
      case EXPIRE_COLUMNS -> new ExpireColumnsCommand();
      case RECOMPRESS -> new RecompressCommand();
      case EXPIRE_SNAPSHOTS -> new ExpireSnapshotsCommand();
      case REMOVE_ORPHAN_FILES -> new RemoveOrphanFilesCommand();
      case POLICY -> new PolicyCommand();
      case MAINTAIN -> new MaintainCommand();
      case GENERATE -> new GenerateCommand();
      case DEMO -> new DemoCommand();
    };
  }

  private String word() {
    return Text.label(this).replace('_', '-');
  }

  static Optional<Commands> named(String word) {
    return Stream.of(values()).filter(command -> command.word().equals(word)).findFirst();
  }

  /** Runs a whole command line, and returns its exit status. */
  static int run(Console console, String... args) {
    int status = dispatch(console, new ArrayList<>(List.of(args)));
    console.flush();
    return status;
  }

  private static int dispatch(Console console, List<String> args) {
    if (!args.isEmpty() && args.get(0).equals("help")) {
      args.set(0, "--help");
    }
    String word = args.stream().filter(arg -> !arg.startsWith("-")).findFirst().orElse(null);
    if (word == null) {
      return runWithoutCommand(console, args);
    }
    Optional<Commands> command = named(word);
    if (command.isPresent()) {
      args.remove(word);
      return command.get().create().execute(console, "dovetail " + word, args);
    }
    console.error(
        word.equals("bench")
            ? "the benchmarks are not in this jar; run ./dovetail bench in the source tree"
            : "there is no command '"
                + word
                + "'; use one of "
                + Stream.of(values()).map(Commands::word).collect(Collectors.joining(", ")));
    return ExitStatus.USAGE;
  }

  private static int runWithoutCommand(Console console, List<String> options) {
    if (options.contains("--version") || options.contains("-V")) {
      console.line("dovetail " + Version.NUMBER);
      return ExitStatus.DONE;
    }
    if (options.isEmpty() || options.contains("--help") || options.contains("-h")) {
      printHelp(console);
      return options.isEmpty() ? ExitStatus.USAGE : ExitStatus.DONE;
    }
    console.error("a command is needed before " + options.get(0) + "; see dovetail --help");
    return ExitStatus.USAGE;
  }

  private static void printHelp(Console console) {
    console.line("Usage: dovetail COMMAND [OPTION...]");
    console.line("Compacts Parquet files and Iceberg tables, copying what need not be decoded.");
    console.heading("Commands");
    TextTable table = new TextTable("ll");
    for (Commands command : values()) {
      table.row(command.word(), command.summary);
    }
    table.row("bench", "Time the tiers beside other programs (./dovetail only)");
    table.print(console);
    console.line("");
    console.line(
        "dovetail COMMAND --help lists its options; dovetail --version prints the version.");
  }
}
