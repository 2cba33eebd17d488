package dev.dovetail.cli;

import dev.dovetail.iceberg.PartialCommitException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Mixin;

/** A command about one Iceberg table. */
abstract class TableCommand extends Subcommand {
  @Mixin final CatalogOptions catalog = new CatalogOptions();

  /** Does the work and returns the exit status. */
  abstract int run(Console console, TableAddress table) throws IOException;

  @Override
  final int run(Console console) throws IOException {
    try (TableAddress table = catalog.address(console)) {
      return run(console, table);
    } catch (PartialCommitException e) {
      throw new CommandException(ExitStatus.PARTIAL, String.valueOf(e.getMessage()), e);
    }
  }

  /** The result, after the table's name: as text or as JSON. */
  final void report(Console console, TableAddress table, Runnable text, Console.JsonFields fields)
      throws IOException {
    table.announce(console, json);
    if (json) {
      console.json(
          object -> {
            table.write(object);
            fields.write(object);
          });
    } else {
      text.run();
    }
  }

  /** A command line for the same table. Those of {@code policy} start with two words. */
  final String commandLine(List<String> command) {
    int name = command.get(0).equals("policy") ? 2 : 1;
    List<String> words = new ArrayList<>(List.of("dovetail"));
    words.addAll(command.subList(0, name));
    words.addAll(catalog.words());
    words.addAll(command.subList(name, command.size()));
    return Text.shellCommand(words);
  }

  final void section(Console console, String heading, List<String> lines) {
    if (!lines.isEmpty()) {
      console.heading(heading);
      console.list(lines, verbose, console::withoutSecrets);
    }
  }
}
