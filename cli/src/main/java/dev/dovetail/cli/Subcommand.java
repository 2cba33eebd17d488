package dev.dovetail.cli;

import dev.dovetail.catalog.Secrets;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/**
 * What every command shares: parsing, {@code --json}, {@code --help} and the report of a failure.
 */
abstract class Subcommand {
  @Option(names = "--json", order = 100, description = "Print the result as JSON.")
  boolean json;

  @Option(
      names = {"-v", "--verbose"},
      order = 101,
      description = "Shorten no list, and add the stack trace to an error.")
  boolean verbose;

  @Option(
      names = {"-h", "--help"},
      order = 102,
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  /** Does the work and returns the exit status. Wrong usage is an IllegalArgumentException. */
  abstract int run(Console console) throws IOException;

  final int execute(Console console, String name, List<String> args) {
    try {
      CommandLine parser = parser(name);
      parser.parseArgs(args.toArray(String[]::new));
      if (help) {
        parser.getUsageMessage(CommandLine.Help.Ansi.OFF).lines().forEach(console::line);
        return ExitStatus.DONE;
      }
      return run(console);
    } catch (IOException | RuntimeException | VirtualMachineError | LinkageError thrown) {
      if (thrown instanceof CommandLine.ParameterException) {
        Secrets.inArguments(args).forEach(console::hide);
      }
      Failure failure = Failure.of(thrown, name);
      console.error(failure.message());
      if (verbose) {
        console.stackTrace(thrown);
      }
      return failure.status();
    }
  }

  final CommandLine parser(String name) {
    CommandLine parser =
        new CommandLine(this)
            .setCommandName(name)
            .setSeparator("=")
            // A file's name may start with @.
            .setExpandAtFiles(false)
            .setOverwrittenOptionsAllowed(true)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setUsageHelpWidth(100)
            .setUsageHelpLongOptionsMaxWidth(30)
            .registerConverter(Path.class, LocalPath::parse);
    parser.getCommandSpec().usageMessage().sortOptions(false).abbreviateSynopsis(true);
    return parser;
  }
}
