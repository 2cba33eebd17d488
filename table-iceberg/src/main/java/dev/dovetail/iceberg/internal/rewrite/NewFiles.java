package dev.dovetail.iceberg.internal.rewrite;

import java.util.List;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.io.FileIO;

/** Data files that a rewrite has written, and that no snapshot holds. */
public final class NewFiles {
  private NewFiles() {}

  /** Removes what it can, and logs the rest. */
  public static void remove(FileIO io, List<String> locations) {
    // Stores refuse the requests of an interrupted thread.
    boolean interrupted = Thread.interrupted();
    if (!locations.isEmpty()) {
      CatalogUtil.deleteFiles(io, locations, "data");
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
