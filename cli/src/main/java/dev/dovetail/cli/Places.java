package dev.dovetail.cli;

import dev.dovetail.catalog.Stores;
import dev.dovetail.format.io.Location;
import dev.dovetail.iceberg.RemoteFolders;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the paths and URLs of plain folders. Only a URL loads Hadoop's and Iceberg's classes. */
final class Places implements Closeable {
  private final CatalogOptions settings;
  private final Console console;
  private @Nullable RemoteFolders remote;

  Places(CatalogOptions settings, Console console) {
    this.settings = settings;
    this.console = console;
  }

  /** All that one command names, in order. */
  List<Location> locate(List<String> texts) throws IOException {
    List<Location> locations = new ArrayList<>();
    for (String text : texts) {
      locations.add(LocalPath.isUrl(text) ? remote().locate(text) : LocalPath.locate(text));
    }
    if (remote == null && settings.isGiven()) {
      throw new IllegalArgumentException(
          "the catalog options are for tables, and for folders on HDFS or S3; add --table, or leave them out");
    }
    return locations;
  }

  private RemoteFolders remote() throws IOException {
    if (remote == null) {
      Map<String, String> properties = settings.storeProperties();
      Stores.secrets(properties).forEach(console::hide);
      remote = Stores.folders(properties);
    }
    return remote;
  }

  /** The command's work is done or undone by now, and its exit status must say which. */
  @Override
  public void close() {
    try {
      if (remote != null) {
        remote.close();
      }
    } catch (IOException | RuntimeException e) {
      console.error("could not close the connection to the store: " + e.getMessage());
    }
  }
}
