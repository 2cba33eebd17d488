package dev.dovetail.engine.folder.internal;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.FileGroup;
import dev.dovetail.engine.GroupEstimate;
import dev.dovetail.engine.GroupResult;
import dev.dovetail.engine.ProgressListener;
import dev.dovetail.engine.RewriteEngine;
import dev.dovetail.engine.Verifier;
import dev.dovetail.engine.WrittenFile;
import dev.dovetail.engine.folder.FolderListing;
import dev.dovetail.format.io.SourceFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One estimate or execution of the rewrites for some folders. */
public final class FolderRun {
  private final FolderListing listing;
  private final ColumnChanges changes;
  private final FolderPolicy policy;
  private final List<FileGroup> groups = new ArrayList<>();
  private final Map<SourceFile, Destination> folderOfFirstInput = new HashMap<>();

  /** Every output gets {@code ownKeys} in its footer. */
  public FolderRun(
      FolderListing listing,
      FolderJob job,
      List<? extends Destination> folders,
      Map<String, String> ownKeys)
      throws IOException {
    this.listing = listing;
    this.changes = job.changes();
    this.policy = new FolderPolicy(changes, ownKeys);
    changes.requireMatches(listing.files());
    FolderOrder order = job.order();
    if (order != null) {
      order.requireMatches(listing, changes);
    }
    for (Destination folder : folders) {
      for (FileGroup group : folder.groups(job.write(), policy.forFolder(folder.inputs()))) {
        groups.add(order == null ? group : group.withReordering(order.reordering()));
        folderOfFirstInput.put(group.inputs().get(0), folder);
      }
    }
  }

  public CompactionResult estimate(RewriteEngine engine) throws IOException {
    List<CompactionResult> parts = new ArrayList<>();
    for (FileGroup group : groups) {
      GroupEstimate estimate = engine.estimate(group);
      changes.requireMayPassThrough(estimate.skipped());
      parts.add(CompactionResult.of(estimate));
    }
    return total(parts);
  }

  /** Leaves every output durable, and known to its destination. */
  public CompactionResult execute(
      RewriteEngine engine, @Nullable Verifier verifier, ProgressListener progress)
      throws IOException {
    return total(
        engine.rewriteAll(groups, progress, (group, result) -> finish(group, result, verifier)));
  }

  private CompactionResult finish(FileGroup group, GroupResult result, @Nullable Verifier verifier)
      throws IOException {
    changes.requireMayPassThrough(result.skipped());
    if (verifier != null) {
      for (GroupResult.Merge merge : result.merges()) {
        List<SourceFile> outputs = new ArrayList<>();
        for (WrittenFile output : merge.outputs()) {
          outputs.add(Destination.locate(output).entry());
        }
        // Inputs without rows may leave no file.
        if (!outputs.isEmpty()) {
          Verifier.Changes made = policy.changesMade();
          verifier.verify(
              merge.inputs(),
              outputs,
              group.reordering() == null ? made : made.withRowsReordered());
        }
      }
    }
    Objects.requireNonNull(folderOfFirstInput.get(group.inputs().get(0))).add(result);
    return CompactionResult.of(result);
  }

  private CompactionResult total(List<CompactionResult> parts) {
    List<CompactionResult> all = new ArrayList<>(parts);
    List<String> warnings = new ArrayList<>(changes.partitionWarnings(listing));
    warnings.addAll(policy.warnings());
    all.add(CompactionResult.skipping(listing.skipped()).withWarnings(warnings));
    return CompactionResult.sum(all);
  }
}
