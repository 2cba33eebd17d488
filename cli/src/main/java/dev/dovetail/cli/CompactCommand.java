package dev.dovetail.cli;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.VerificationException;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    customSynopsis = {
      "dovetail compact PATH... -o DIR [OPTION...]",
      "       dovetail compact --table TABLE [OPTION...]"
    },
    description = {
      "Merges small Parquet files into large ones. Each folder is compacted on its own and keeps its relative path. The output appears only when it is complete. A table is compacted in one commit, and its write properties replace the defaults below.",
      ""
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  dovetail compact events -o compacted --dry-run",
      "  dovetail compact events -o compacted --codec zstd --verify",
      "  dovetail compact 2024 2025 -o merged --merge-schemas --drop-column user.email",
      "  dovetail compact --table db.events --catalog-property warehouse=/data/warehouse"
    })
final class CompactCommand extends Subcommand {
  @Mixin private final FolderOptions folders = new FolderOptions();
  @Mixin private final CatalogOptions catalog = new CatalogOptions();
  @Mixin private final RewriteOptions rewrite = new RewriteOptions();

  @Option(
      names = "--option",
      order = 23,
      paramLabel = "KEY=VALUE",
      description =
          "For a table, an option of rewrite_data_files, such as min-input-files=2. Repeat it for more.")
  private Map<String, String> tableOptions = new LinkedHashMap<>();

  @Option(
      names = "--verify",
      order = 40,
      negatable = true,
      description =
          "Read the output back with parquet-java, or a table's with Iceberg's reader, and compare every value before publishing. Row counts are always checked. Default: off.")
  private boolean verify;

  @Option(
      names = "--dry-run",
      order = 41,
      description = "Print the plan, by tier and with reasons, and write nothing.")
  private boolean dryRun;

  @Override
  int run(Console console) throws IOException {
    long start = System.nanoTime();
    if (!catalog.isGiven()) {
      if (!tableOptions.isEmpty()) {
        throw new IllegalArgumentException("--option is for tables; add --table, or leave it out");
      }
      report(console, folders.plan(rewrite, verify), start, fields -> {});
      return ExitStatus.DONE;
    }
    if (folders.isGiven()) {
      throw new IllegalArgumentException(
          "a table is compacted where it is, under its own schema and properties; leave out PATH, -o, --drop-column, --bloom-filter and --merge-schemas");
    }
    try (TableAddress table = catalog.address(console)) {
      Compaction compaction = PlannedTable.of(table, rewrite, tableOptions, verify);
      table.announce(console, json);
      CompactionResult result = report(console, compaction, start, table::write);
      if (!json && result.before().files() == 0 && result.skipped().isEmpty()) {
        console.line(
            "To merge fewer small files, add --option min-input-files=2; to rewrite every file, as for a new codec, --option rewrite-all=true.");
      }
      return ExitStatus.DONE;
    }
  }

  private CompactionResult report(
      Console console, Compaction compaction, long start, Console.JsonFields subject)
      throws IOException {
    CompactionResult result = dryRun ? compaction.estimate() : execute(compaction, console);
    CompactionReport report =
        new CompactionReport(result, dryRun, verify && !dryRun, (System.nanoTime() - start) / 1e9);
    if (json) {
      console.json(
          fields -> {
            subject.write(fields);
            report.write(fields);
          });
    } else {
      report.print(console, verbose);
    }
    return result;
  }

  static CompactionResult execute(Compaction compaction, Console console) throws IOException {
    try (Progress progress = console.progress("Compacting", compaction.inputBytes())) {
      return compaction.execute(progress);
    } catch (VerificationException e) {
      throw new CommandException(
          ExitStatus.DIFFERENT,
          "the output differs from the input, so nothing was published: " + e.getMessage(),
          e);
    }
  }
}
