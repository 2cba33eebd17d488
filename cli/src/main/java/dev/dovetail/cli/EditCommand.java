package dev.dovetail.cli;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.iceberg.TableRewrite;
import dev.dovetail.iceberg.lifecycle.EditBuilder;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that rewrites some of a table's files, each on its own. */
abstract class EditCommand extends TableCommand {
  @Mixin private final EngineArguments resources = new EngineArguments();

  @Option(
      names = "--branch",
      order = 20,
      paramLabel = "NAME",
      description = "The branch to change. Default: main.")
  private @Nullable String branch;

  @Option(
      names = "--partial-progress",
      order = 21,
      description = "Commit in up to ten steps, and go on when a file fails.")
  private boolean partialProgress;

  @Option(names = "--dry-run", order = 41, description = "Print the plan, and write nothing.")
  boolean dryRun;

  private final long start = System.nanoTime();

  final <B extends EditBuilder<B>> B configure(B builder, List<String> predicates) {
    predicates.forEach(builder::where);
    Optional.ofNullable(branch).ifPresent(builder::branch);
    return builder.engine(resources.engine()).partialProgress(partialProgress);
  }

  final CompactionResult perform(Console console, TableRewrite plan) throws IOException {
    if (dryRun) {
      return plan.estimate();
    }
    try (Progress progress = console.progress("Rewriting", plan.inputBytes())) {
      return plan.execute(progress);
    }
  }

  final CompactionReport summary(CompactionResult result) {
    return new CompactionReport(result, dryRun, false, (System.nanoTime() - start) / 1e9);
  }

  /** Such as "Rewrote 2 files, from 1.0 GiB to 0.8 GiB." */
  final String sizes(CompactionResult result) {
    return (dryRun ? "Would rewrite " : "Rewrote ")
        + Text.count(result.before().files(), "file")
        + ", from "
        + ByteSize.format(result.before().bytes())
        + (dryRun
            ? ". Nothing was written."
            : " to " + ByteSize.format(result.after().bytes()) + ".");
  }

  static int status(Console console, CompactionResult result) {
    if (result.failures().isEmpty()) {
      return ExitStatus.DONE;
    }
    console.error(
        Text.count(result.failedFiles(), "file") + " failed: " + result.failures().get(0).reason());
    return ExitStatus.ofFailure(result);
  }
}
