package dev.dovetail.engine.folder.internal;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.FileGroup;
import dev.dovetail.engine.GroupEstimate;
import dev.dovetail.engine.GroupResult;
import dev.dovetail.engine.ProgressListener;
import dev.dovetail.engine.RewriteEngine;
import dev.dovetail.engine.Verifier;
import dev.dovetail.engine.WriteOptions;
import dev.dovetail.engine.folder.FolderListing;
import dev.dovetail.format.io.LocalSourceFile;
import dev.dovetail.format.io.SourceFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One estimate or execution of a plan. */
public final class FolderRun {
  private final FolderListing listing;
  private final ColumnChanges changes;
  private final FolderPolicy policy;
  private final List<OutputFolder> folders;
  private final List<FileGroup> groups = new ArrayList<>();
  private final Map<SourceFile, OutputFolder> folderOfFirstInput = new HashMap<>();

  public FolderRun(FolderListing listing, ColumnChanges changes, WriteOptions options, Path staging)
      throws IOException {
    this.listing = listing;
    this.changes = changes;
    this.policy = new FolderPolicy(changes);
    this.folders = OutputFolder.of(listing, staging);
    changes.requireMatches(listing.files());
    for (OutputFolder folder : folders) {
      for (FileGroup group : folder.groups(options, policy.forFolder(folder.inputs()))) {
        groups.add(group);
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

  /** Leaves every output in the staging folder, durable and under its final name. */
  public CompactionResult execute(
      RewriteEngine engine, @Nullable Verifier verifier, ProgressListener progress)
      throws IOException {
    List<CompactionResult> parts =
        engine.rewriteAll(groups, progress, (group, result) -> finish(group, result, verifier));
    for (OutputFolder folder : folders) {
      folder.complete();
    }
    return total(parts);
  }

  private CompactionResult finish(FileGroup group, GroupResult result, @Nullable Verifier verifier)
      throws IOException {
    changes.requireMayPassThrough(result.skipped());
    if (verifier != null) {
      for (GroupResult.Merge merge : result.merges()) {
        List<SourceFile> outputs = new ArrayList<>();
        for (Path path : OutputFolder.paths(merge)) {
          outputs.add(LocalSourceFile.of(path));
        }
        // Inputs without rows may leave no file.
        if (!outputs.isEmpty()) {
          verifier.verify(merge.inputs(), outputs, policy.changesMade());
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
