package dev.dovetail.cli;

import dev.dovetail.catalog.StoreFailures;
import dev.dovetail.catalog.Stores;
import dev.dovetail.iceberg.PathTables;
import java.io.IOException;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.io.DelegateFileIO;
import org.jspecify.annotations.Nullable;

/** A path-based (Hadoop) table. */
final class PathTable implements TableAddress {
  private final String location;
  private final Map<String, String> storeProperties;
  private final Console console;
  private @Nullable DelegateFileIO store;

  PathTable(String location, Map<String, String> storeProperties, Console console) {
    this.location = PathTables.absolute(location);
    this.storeProperties = storeProperties;
    this.console = console;
    Stores.overlapManifestReads();
  }

  @Override
  public String table() {
    return location;
  }

  @Override
  public String catalog() {
    return "none (a path-based table)";
  }

  @Override
  public Table load() throws IOException {
    return open(() -> PathTables.load(location));
  }

  @Override
  public Table read() throws IOException {
    return open(() -> PathTables.read(location, store()));
  }

  private DelegateFileIO store() {
    if (store == null) {
      Stores.secrets(storeProperties).forEach(console::hide);
      store = Stores.open(storeProperties);
    }
    return store;
  }

  private Table open(Supplier<Table> opener) throws IOException {
    try {
      return opener.get();
    } catch (NoSuchTableException e) {
      throw new IOException(
          location
              + " holds no path-based table; if a catalog manages the table, give its name and --catalog-property",
          e);
    } catch (RuntimeException e) {
      throw new IOException(
          "cannot open the table " + location + ": " + StoreFailures.reason(e), e);
    }
  }

  @Override
  public Catalog.TableBuilder create(Schema schema) {
    return PathTables.builder(location, schema);
  }

  @Override
  public void close() {
    if (store != null) {
      store.close();
    }
  }
}
