package dev.dovetail.cli;

import dev.dovetail.tpcds.Generation;
import dev.dovetail.tpcds.StoreSales;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    customSynopsis = "dovetail generate (-o DIR | --table TABLE) [OPTION...]",
    description = {
      "Writes TPC-DS store_sales with Iceberg's own writer, as a folder or a new table. The same number of rows always gives the same rows.",
      ""
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  dovetail generate -o sales --rows 10M --files 200 --codec snappy",
      "  dovetail generate --table db.sales --partition-by ss_store_sk"
    })
final class GenerateCommand extends Subcommand {
  @Option(
      names = {"-o", "--output"},
      order = 0,
      paramLabel = "DIR",
      description = "A new or empty folder for plain files.")
  private @Nullable Path output;

  @Mixin private final CatalogOptions catalog = new CatalogOptions();
  @Mixin private final SalesOptions sales = new SalesOptions();

  @Override
  int run(Console console) throws IOException {
    if (catalog.isGiven() == (output != null)) {
      throw new IllegalArgumentException("give either -o DIR, for plain files, or --table TABLE");
    }
    Generation generation = sales.generation();
    Path folder = output;
    if (folder != null) {
      report(
          console,
          sales.isDryRun() ? null : generation.toFolder(folder),
          fields -> fields.writeStringField("folder", folder.toString()));
      return ExitStatus.DONE;
    }
    try (TableAddress table = catalog.sampleAddress(null, console)) {
      Generation.Result result = sales.isDryRun() ? null : generate(generation, table);
      table.announce(console, json);
      report(console, result, table::write);
    }
    return ExitStatus.DONE;
  }

  static Generation.Result generate(Generation generation, TableAddress table) throws IOException {
    try {
      Catalog.TableBuilder builder = table.create(StoreSales.SCHEMA);
      return generation.toTable(schema -> builder);
    } catch (AlreadyExistsException e) {
      throw new IllegalArgumentException(
          "the table " + table.table() + " exists already; give --table a new name", e);
    }
  }

  static String describe(Generation.Result result) {
    return "Generated "
        + Text.count(result.rows(), "row")
        + " of TPC-DS store_sales in "
        + Text.count(result.files(), "file")
        + ", "
        + ByteSize.format(result.bytes())
        + ".";
  }

  private void report(
      Console console, Generation.@Nullable Result result, Console.JsonFields destination)
      throws IOException {
    if (json) {
      console.json(
          fields -> {
            destination.write(fields);
            if (result == null) {
              sales.writePlan(fields);
            } else {
              fields.writeBooleanField("dry_run", false);
              fields.writeNumberField("rows", result.rows());
              fields.writeNumberField("files", result.files());
              fields.writeNumberField("bytes", result.bytes());
            }
          });
    } else if (result == null) {
      sales.printPlan(console);
    } else {
      console.line(describe(result));
    }
  }
}
