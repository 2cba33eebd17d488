package dev.dovetail.cli;

import dev.dovetail.catalog.CatalogSettings;
import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.VerificationException;
import dev.dovetail.iceberg.TableCompaction;
import dev.dovetail.tpcds.Generation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    customSynopsis = "dovetail demo [OPTION...]",
    description = {
      "Generates an Iceberg table of small files, compacts it, and checks the values with Iceberg's own reader. The table is in a temporary catalog that is removed at the end. If a table or catalog is named, it is created there and kept.",
      ""
    })
final class DemoCommand extends Subcommand {
  private static final String TABLE = "demo.store_sales";

  @Mixin private final CatalogOptions catalog = new CatalogOptions();
  @Mixin private final SalesOptions sales = new SalesOptions();

  @Override
  int run(Console console) throws IOException {
    Generation generation = sales.generation();
    if (sales.isDryRun()) {
      if (json) {
        console.json(sales::writePlan);
      } else {
        sales.printPlan(console);
      }
    } else if (catalog.isGiven()) {
      try (TableAddress table = catalog.sampleAddress(TABLE, console)) {
        show(console, generation, table);
      }
    } else {
      Path warehouse = Files.createTempDirectory("dovetail-demo");
      try (TableAddress table =
          new CatalogConnection(CatalogSettings.embedded("demo", warehouse), console)
              .table(CatalogTable.parseName(TABLE))) {
        show(console, generation, table);
      } finally {
        remove(warehouse);
      }
    }
    return ExitStatus.DONE;
  }

  private void show(Console console, Generation generation, TableAddress address)
      throws IOException {
    address.announce(console, json);
    say(console, "", "Generating small files...");
    say(console, GenerateCommand.describe(GenerateCommand.generate(generation, address)), "");

    Table table = address.load();
    long generated = table.currentSnapshot().snapshotId();
    long start = System.nanoTime();
    CompactionResult result =
        CompactCommand.execute(TableCompaction.builder(table).build().plan(), console);
    double seconds = (System.nanoTime() - start) / 1e9;
    if (!json) {
      new CompactionReport(result, false, false, seconds).print(console, verbose);
    }

    say(console, "", "Reading the table before and after with Iceberg's own reader...");
    long compacted = table.currentSnapshot().snapshotId();
    List<SalesChecksum> sums =
        Stream.of(generated, compacted)
            .parallel()
            .map(snapshot -> SalesChecksum.of(table, snapshot))
            .toList();
    if (!sums.get(0).equals(sums.get(1))) {
      String difference =
          "the table read as " + sums.get(0) + " before, and as " + sums.get(1) + " after";
      throw new CommandException(
          ExitStatus.DIFFERENT, difference, new VerificationException(difference));
    }
    say(console, "Both times: " + sums.get(0) + ".");
    if (json) {
      console.json(
          fields -> {
            address.write(fields);
            new CompactionReport(result, false, true, seconds).write(fields, console);
          });
    }
  }

  private void say(Console console, String... lines) {
    if (!json) {
      List.of(lines).forEach(console::line);
      console.flush();
    }
  }

  private static void remove(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }
}
