package dev.dovetail.engine.folder.internal.inplace;

import dev.dovetail.engine.folder.FolderListing;
import dev.dovetail.engine.folder.internal.CommitMarkers;
import dev.dovetail.engine.folder.internal.FileNames;
import dev.dovetail.engine.folder.internal.FolderWalk;
import dev.dovetail.format.io.Location;
import dev.dovetail.format.io.Store;
import dev.dovetail.format.io.StoreEntry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A folder whose files may be replaced, with all that lies under it. */
public record Tree(Location root) {
  /** Throws IllegalArgumentException unless it is a folder on a store that can swap files. */
  public static Tree of(Location folder) throws IOException {
    Store store = folder.store();
    if (!(store instanceof Store.Renames
        && store instanceof Store.Locks
        && store instanceof Store.Owners)) {
      throw new IllegalArgumentException(
          folder
              + " is on a store that cannot rename or lock files, so they cannot be swapped safely. Compact it with -o into a new folder and point the readers there, or make it an Iceberg table and use --table.");
    }
    StoreEntry entry = folder.status();
    if (entry == null || !entry.isFolder()) {
      throw new IllegalArgumentException(
          folder + (entry == null ? ": no such folder" : " is not a folder; --in-place takes one"));
    }
    return new Tree(folder.real());
  }

  FolderListing list() throws IOException {
    return FolderWalk.list(List.of(root), FolderWalk.Purpose.REPLACE);
  }

  /** A job in one folder may be overwriting the others too, which get no marker until it ends. */
  static void refuseRunningJobs(FolderListing listing) throws IOException {
    for (StoreEntry entry : listing.hidden()) {
      if (CommitMarkers.isMarker(entry.fileName())) {
        throw new IOException(CommitMarkers.mayOverwrite(entry));
      }
    }
  }

  /** Looks again, if Databricks writes here. Other trees are spared the second listing. */
  void refuseJobsSince(FolderListing earlier) throws IOException {
    if (earlier.files().stream().anyMatch(file -> CommitMarkers.namesJob(file.fileName()))) {
      refuseRunningJobs(list());
    }
  }

  /** A summary would go on naming the files that were replaced. */
  void refuseSummaries(FolderListing listing) throws IOException {
    List<Location> candidates = new ArrayList<>();
    for (StoreEntry entry : listing.hidden()) {
      if (entry.fileName().equals(FileNames.SUMMARY)) {
        candidates.add(entry.location());
      }
    }
    for (Location at = root; at != null && FileNames.isPartition(at.fileName()); at = at.parent()) {
      candidates.add(at.resolveSibling(FileNames.SUMMARY));
    }
    for (Location summary : candidates) {
      if (summary.exists() && !summary.isFolder()) {
        throw new IllegalArgumentException(
            summary
                + " lists the data files by name, and readers that use it would not find them afterwards. Delete it first, or compact with -o.");
      }
    }
  }
}
