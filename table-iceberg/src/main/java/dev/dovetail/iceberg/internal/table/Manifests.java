package dev.dovetail.iceberg.internal.table;

import java.util.List;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.io.FileIO;

/** Reads manifest lists for work that goes through all snapshots of a table. */
public final class Manifests {
  private Manifests() {}

  /**
   * From a copy: a snapshot keeps its list once read, and thousands of those would fill the heap.
   */
  public static List<ManifestFile> of(Snapshot snapshot, FileIO io) {
    return snapshot.manifestListLocation() == null
        ? snapshot.allManifests(io)
        : SnapshotParser.fromJson(SnapshotParser.toJson(snapshot)).allManifests(io);
  }
}
