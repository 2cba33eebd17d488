package dev.dovetail.cli;

import dev.dovetail.engine.CompactionPlan;
import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.VerificationException;
import dev.dovetail.engine.folder.InPlaceUndo;
import dev.dovetail.iceberg.PartialCommitException;
import dev.dovetail.iceberg.TableCompaction;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    customSynopsis = {
      "dovetail compact PATH... -o DIR [OPTION...]",
      "       dovetail compact DIR --in-place [OPTION...]",
      "       dovetail compact --table TABLE [OPTION...]"
    },
    description = {
      "Merges small Parquet files into large ones. Each folder is compacted on its own and keeps its relative path. The output appears only when it is complete. A table's files are swapped in one commit, and its write properties replace the defaults below.",
      ""
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  dovetail compact events -o compacted --dry-run",
      "  dovetail compact events -o compacted --codec zstd --verify",
      "  dovetail compact 2024 2025 -o merged --merge-schemas --drop-column user.email",
      "  dovetail compact events --in-place --min-age 1h",
      "  dovetail compact --table db.events --catalog-property warehouse=/data/warehouse"
    })
final class CompactCommand extends Subcommand {
  @Mixin private final FolderOptions folders = new FolderOptions();
  @Mixin private final CatalogOptions catalog = new CatalogOptions();
  @Mixin private final RewriteOptions rewrite = new RewriteOptions();
  @Mixin private final TableOptions tableOptions = new TableOptions();

  @Option(
      names = "--verify",
      order = 40,
      negatable = true,
      description =
          "Read the output back with parquet-java, or a table's with Iceberg's reader, and compare every value before publishing. Row counts are always checked. Default: on for --in-place, else off.")
  private @Nullable Boolean verify;

  @Option(
      names = "--dry-run",
      order = 41,
      description = "Print the plan, by tier and with reasons, and write nothing.")
  private boolean dryRun;

  @Override
  int run(Console console) throws IOException {
    long start = System.nanoTime();
    if (!catalog.hasTable()) {
      tableOptions.requireAbsent();
      try (Places places = new Places(catalog, console)) {
        if (folders.isUndo()) {
          undo(console, folders.undo(places));
        } else {
          CompactionPlan compaction = folders.plan(places, rewrite, verifies());
          CompactionResult result = dryRun ? compaction.estimate() : execute(compaction, console);
          report(console, result, start);
          if (!json && !dryRun && result.before().files() > 0) {
            folders.originalsNote().ifPresent(console::heading);
          }
        }
      }
      return ExitStatus.DONE;
    }
    if (folders.isGiven()) {
      throw new IllegalArgumentException(
          "a table is compacted where it is, under its own schema and properties; leave out PATH, -o, --in-place and its options, --drop-column, --bloom-filter and --merge-schemas");
    }
    try (TableAddress table = catalog.address(console)) {
      TableCompaction.Plan planned = tableOptions.plan(table, rewrite, verifies());
      table.announce(console, json);
      return dryRun
          ? explain(console, planned, table, start)
          : compact(console, planned, table, start);
    }
  }

  private boolean verifies() {
    return verify == null ? folders.isInPlace() : verify;
  }

  private void undo(Console console, InPlaceUndo undo) throws IOException {
    UndoReport report = new UndoReport(dryRun ? undo.estimate() : undo.execute(), dryRun);
    if (json) {
      console.json(report);
    } else {
      report.print(console, verbose);
    }
  }

  private int explain(Console console, TableCompaction.Plan planned, TableAddress table, long start)
      throws IOException {
    CompactionResult estimate = planned.estimate();
    FileDecisions decisions = new FileDecisions(planned.explain(estimate));
    report(console, estimate, start, table::write, decisions::write);
    if (!json) {
      decisions.print(console, verbose);
    }
    return ExitStatus.DONE;
  }

  private int compact(Console console, TableCompaction.Plan planned, TableAddress table, long start)
      throws IOException {
    CompactionResult result;
    try {
      result = execute(planned, console);
    } catch (PartialCommitException e) {
      report(console, e.result(), start, table::write);
      throw new CommandException(
          ExitStatus.ofFailure(e.result()), String.valueOf(e.getMessage()), e);
    }
    report(console, result, start, table::write);
    if (!result.failures().isEmpty()) {
      console.error(
          (result.snapshotIds().isEmpty()
                  ? "nothing was committed: "
                  : "only a part was committed: ")
              + result.failures().get(0).reason());
      return ExitStatus.ofFailure(result);
    }
    if (!json && result.equals(CompactionResult.NOTHING)) {
      console.line(
          "--dry-run says why. To merge fewer small files, add --option min-input-files=2; to rewrite every file, as for a new codec, --option rewrite-all=true.");
    }
    return ExitStatus.DONE;
  }

  private void report(
      Console console, CompactionResult result, long start, Console.JsonFields... more)
      throws IOException {
    CompactionReport report =
        new CompactionReport(
            result, dryRun, verifies() && !dryRun, (System.nanoTime() - start) / 1e9);
    if (json) {
      console.json(
          fields -> {
            for (Console.JsonFields part : more) {
              part.write(fields);
            }
            report.write(fields, console);
          });
    } else {
      report.print(console, verbose);
    }
  }

  static CompactionResult execute(CompactionPlan compaction, Console console) throws IOException {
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
