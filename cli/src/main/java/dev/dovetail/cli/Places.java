package dev.dovetail.cli;

import dev.dovetail.format.io.Location;
import java.io.Closeable;
import java.util.List;

/** Reads the paths of plain folders. */
final class Places implements Closeable {
  private final CatalogOptions settings;

  Places(CatalogOptions settings, Console console) {
    this.settings = settings;
  }

  /** All that one command names, in order. */
  List<Location> locate(List<String> texts) {
    if (settings.isGiven()) {
      throw new IllegalArgumentException(
          "the catalog options are for tables; add --table, or leave them out");
    }
    return texts.stream().map(LocalPath::locate).toList();
  }

  @Override
  public void close() {}
}
