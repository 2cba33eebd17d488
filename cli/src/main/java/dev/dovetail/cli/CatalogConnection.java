package dev.dovetail.cli;

import dev.dovetail.catalog.CatalogSettings;
import dev.dovetail.catalog.Stores;
import java.io.Closeable;
import java.io.IOException;
import java.util.Optional;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** A catalog that the user named. It connects when first asked, and closing it ends that. */
final class CatalogConnection implements Closeable {
  private final CatalogSettings settings;
  private final Console console;
  private @Nullable Catalog connected;

  CatalogConnection(CatalogSettings settings, Console console) {
    this.settings = settings;
    this.console = console;
    settings.secrets().forEach(console::hide);
    Stores.overlapManifestReads();
  }

  Catalog catalog() throws IOException {
    if (connected == null) {
      connected = settings.open();
    }
    return connected;
  }

  Catalog catalogForNewTable() throws IOException {
    if (connected == null) {
      connected = settings.openOrCreate();
    }
    return connected;
  }

  /** One of its tables. Closing that closes this connection too. */
  TableAddress table(TableIdentifier name) {
    Optional<String> warehouse = settings.readOnlyWarehouse();
    if (warehouse.isEmpty()) {
      return new CatalogTable(name, this);
    }
    String folder = String.join("/", name.namespace().levels()) + "/" + name.name();
    return new PathTable(warehouse.get() + "/" + folder, settings.properties(), console);
  }

  /** Which catalog was resolved, without any secret. */
  @Override
  public String toString() {
    return settings.toString();
  }

  @Override
  public void close() throws IOException {
    if (connected instanceof Closeable closeable) {
      connected = null;
      closeable.close();
    }
  }
}
