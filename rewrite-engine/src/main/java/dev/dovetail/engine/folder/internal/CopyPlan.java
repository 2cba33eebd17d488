package dev.dovetail.engine.folder.internal;

import dev.dovetail.engine.CompactionPlan;
import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.ProgressListener;
import dev.dovetail.engine.RewriteEngine;
import dev.dovetail.engine.folder.FolderListing;
import dev.dovetail.engine.folder.internal.inplace.RunFolder;
import dev.dovetail.format.io.Location;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Rewrites files into a new folder. */
public record CopyPlan(FolderListing listing, Location output, FolderJob job)
    implements CompactionPlan {
  public static CopyPlan of(List<Location> inputs, Location output, FolderJob job)
      throws IOException {
    FolderListing listing = FolderListing.of(inputs);
    RunFolder.requireNoSwap(listing);
    Staging.requireUsable(output, listing.visited());
    return new CopyPlan(listing, output, job);
  }

  @Override
  public long inputBytes() {
    return listing.bytes();
  }

  @Override
  public CompactionResult estimate() throws IOException {
    try (RewriteEngine engine = RewriteEngine.start(job.engine())) {
      return new FolderRun(listing, job, OutputFolder.of(listing, new Staging(output)), Map.of())
          .estimate(engine);
    }
  }

  @Override
  public CompactionResult execute(ProgressListener progress) throws IOException {
    Staging.requireUsable(output, listing.visited());
    try (Staging staging = new Staging(output)) {
      List<OutputFolder> folders = OutputFolder.of(listing, staging);
      CompactionResult result;
      try (RewriteEngine engine = RewriteEngine.start(job.engine())) {
        FolderRun run = new FolderRun(listing, job, folders, Map.of());
        staging.begin();
        result = run.execute(engine, job.verifier(), progress);
      }
      for (OutputFolder folder : folders) {
        folder.complete();
      }
      Unchanged.require(listing.files());
      staging.publish();
      return result;
    }
  }
}
