package dev.dovetail.engine.folder.internal.inplace;

import dev.dovetail.engine.Ages;
import dev.dovetail.engine.CompactionPlan;
import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.ProgressListener;
import dev.dovetail.engine.RewriteEngine;
import dev.dovetail.engine.folder.FolderListing;
import dev.dovetail.engine.folder.InPlaceOptions;
import dev.dovetail.engine.folder.UnfinishedSwapException;
import dev.dovetail.engine.folder.internal.FolderJob;
import dev.dovetail.engine.folder.internal.FolderRun;
import dev.dovetail.engine.internal.Interrupts;
import dev.dovetail.format.io.Location;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * Replaces files where they are. All outputs are written and verified before the first folder is
 * swapped, and a failure takes back the folders before it.
 *
 * @param planned the files as first listed; an execution lists them again once it holds the lock
 */
public record InPlacePlan(Tree tree, FolderListing planned, FolderJob job, InPlaceOptions options)
    implements CompactionPlan {

  public static InPlacePlan of(Location folder, InPlaceOptions options, FolderJob job)
      throws IOException {
    if (options.verified() && job.verifier() == null) {
      throw new IllegalArgumentException(
          "the files may be the only copy: give the job a verifier, such as dovetail-verify's ParquetJavaVerifier, or use InPlaceOptions.withoutVerification()");
    }
    Tree tree = Tree.of(folder);
    InPlacePlan plan = new InPlacePlan(tree, tree.list(), job, options);
    plan.requireReplaceable(plan.planned);
    return plan;
  }

  private void requireReplaceable(FolderListing listing) throws IOException {
    tree.refuseSummaries(listing);
    Tree.refuseRunningJobs(listing);
    Selection.requireBucketChoice(listing, options);
  }

  @Override
  public long inputBytes() {
    return planned.bytes();
  }

  @Override
  public CompactionResult estimate() throws IOException {
    RunFolder.requireNoSwap(planned);
    InPlaceMark mark = InPlaceMark.of(0, job, options);
    Selection selection = new Selection(job, options, mark);
    try (RewriteEngine engine = RewriteEngine.start(job.engine())) {
      selection.choose(tree, planned, engine);
      CompactionResult estimate =
          new FolderRun(selection.narrow(planned), job, selection.replacements(), mark.footerKeys())
              .estimate(engine);
      return withWarnings(estimate, selection, List.of());
    }
  }

  @Override
  public CompactionResult execute(ProgressListener progress) throws IOException {
    return TreeLock.holding(tree, (listing, lock) -> execute(listing, lock, progress));
  }

  private CompactionResult execute(FolderListing found, TreeLock lock, ProgressListener progress)
      throws IOException {
    Tree.refuseRunningJobs(found);
    List<String> warnings = new ArrayList<>();
    List<RunFolder> runs = new ArrayList<>(RunFolder.in(found));
    FolderListing listing = Recovery.settle(runs, warnings::add) ? tree.list() : found;
    requireReplaceable(listing);
    InPlaceMark mark = InPlaceMark.of(RunFolder.nextRun(runs, Instant.now()), job, options);
    Selection selection = new Selection(job, options, mark);
    CompactionResult result;
    try {
      result = write(listing, selection, mark, progress);
      tree.refuseJobsSince(listing);
      for (FolderReplacement replacement : selection.replacements()) {
        Interrupts.check();
        lock.requireHeld();
        replacement.commit(options.timeKept());
        runs.add(replacement.folder());
      }
    } catch (IOException | RuntimeException | Error failure) {
      Interrupts.runDespite(() -> takeBack(selection.replacements(), lock, failure));
      throw failure;
    }
    expire(runs, warnings);
    return withWarnings(result, selection, warnings);
  }

  private CompactionResult write(
      FolderListing listing, Selection selection, InPlaceMark mark, ProgressListener progress)
      throws IOException {
    try (RewriteEngine engine = RewriteEngine.start(job.engine())) {
      selection.choose(tree, listing, engine);
      long chosen =
          selection.replacements().stream().mapToLong(FolderReplacement::chosenBytes).sum();
      progress.advance(Math.max(0, inputBytes() - chosen));
      return new FolderRun(
              selection.narrow(listing), job, selection.replacements(), mark.footerKeys())
          .execute(engine, job.verifier(), progress);
    }
  }

  /** A run that has lost its lock may only clear away what it never showed. */
  private static void takeBack(
      List<FolderReplacement> replacements, TreeLock lock, Throwable failure)
      throws UnfinishedSwapException {
    Location unfinished = null;
    Location standing = null;
    for (FolderReplacement replacement : replacements) {
      try {
        if (replacement.mayHaveSwapped()) {
          lock.requireHeld();
        }
        if (!Swap.takeBack(replacement.folder(), warning -> {})) {
          standing = replacement.folder().data();
        }
      } catch (IOException e) {
        failure.addSuppressed(e);
        unfinished = replacement.mayHaveSwapped() ? replacement.folder().data() : unfinished;
      }
    }
    if (unfinished != null) {
      throw Recovery.unfinished(unfinished, failure, "--in-place");
    }
    if (standing != null) {
      throw new UnfinishedSwapException(
          "the run failed ("
              + failure
              + "), and a writer has changed its new files in "
              + standing
              + " meanwhile. Such folders stay as the writer left them; no row is lost or doubled",
          failure);
    }
  }

  /** The compaction stands by now, so a failure is only worth a warning. */
  private void expire(List<RunFolder> runs, List<String> warnings) {
    for (RunFolder run : runs) {
      try {
        if (!Thread.currentThread().isInterrupted() && run.state() == RunFolder.State.KEPT) {
          run.expire(options.keepOriginals(), Instant.now(), warnings::add);
        }
      } catch (IOException e) {
        warnings.add(
            "could not clear out " + run.location() + "; the next run tries again (" + e + ")");
      }
    }
  }

  private CompactionResult withWarnings(
      CompactionResult result, Selection selection, List<String> earlier) {
    List<String> warnings = new ArrayList<>(earlier);
    warnings.addAll(result.warnings());
    if (!job.changes().drops().isEmpty()) {
      if (!result.skipped().isEmpty()) {
        warnings.add("the files that were not rewritten keep the dropped columns");
      }
      if (result.before().files() > 0 && !options.timeKept().isZero()) {
        warnings.add(
            "the originals keep the dropped columns for "
                + Ages.format(options.timeKept())
                + "; a run with --keep-originals 0 deletes them");
      }
    }
    if (job.order() == null
        && selection.replacements().stream().anyMatch(FolderReplacement::mergesBuckets)) {
      warnings.add(
          "a merged bucket is not sorted; for a table that is SORTED BY, add --sort-order");
    }
    return result.withWarnings(warnings);
  }
}
