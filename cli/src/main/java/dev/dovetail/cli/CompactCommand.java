package dev.dovetail.cli;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.VerificationException;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    customSynopsis = "dovetail compact PATH... -o DIR [OPTION...]",
    description = {
      "Merges small Parquet files into large ones. Each folder is compacted on its own and keeps its relative path. The output appears only when it is complete.",
      ""
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  dovetail compact events -o compacted --dry-run",
      "  dovetail compact events -o compacted --codec zstd --verify",
      "  dovetail compact 2024 2025 -o merged --merge-schemas --drop-column user.email"
    })
final class CompactCommand extends Subcommand {
  @Mixin private final FolderOptions folders = new FolderOptions();
  @Mixin private final RewriteOptions rewrite = new RewriteOptions();

  @Option(
      names = "--verify",
      order = 40,
      negatable = true,
      description =
          "Read the output back with parquet-java and compare every value before publishing. Row counts are always checked. Default: off.")
  private boolean verify;

  @Option(
      names = "--dry-run",
      order = 41,
      description = "Print the plan, by tier and with reasons, and write nothing.")
  private boolean dryRun;

  @Override
  int run(Console console) throws IOException {
    long start = System.nanoTime();
    Compaction compaction = folders.plan(rewrite, verify);
    CompactionResult result = dryRun ? compaction.estimate() : execute(compaction, console);
    CompactionReport report =
        new CompactionReport(result, dryRun, verify && !dryRun, (System.nanoTime() - start) / 1e9);
    if (json) {
      console.json(report::write);
    } else {
      report.print(console, verbose);
    }
    return ExitStatus.DONE;
  }

  private static CompactionResult execute(Compaction compaction, Console console)
      throws IOException {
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
