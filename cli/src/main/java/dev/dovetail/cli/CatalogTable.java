package dev.dovetail.cli;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.jspecify.annotations.Nullable;

/** A table that a catalog knows by name. */
final class CatalogTable implements TableAddress {
  private final TableIdentifier name;
  private final CatalogSettings settings;
  private @Nullable Catalog connected;

  CatalogTable(String name, CatalogSettings settings) {
    List<String> parts = List.of(name.split("\\.", -1));
    if (parts.size() < 2 || parts.contains("")) {
      throw new IllegalArgumentException(
          "--table '"
              + name
              + "' is neither a name such as db.events nor a path; a folder needs a /, as in ./"
              + name);
    }
    this.name = TableIdentifier.parse(name);
    this.settings = settings;
  }

  @Override
  public String table() {
    return name.toString();
  }

  @Override
  public String catalog() {
    return settings.toString();
  }

  @Override
  public Table load() throws IOException {
    try {
      return connect(false).loadTable(name);
    } catch (NoSuchTableException e) {
      throw new IOException(
          "there is no table "
              + name
              + " in the catalog "
              + settings
              + "; check its name, and that --catalog is the one that it was created under",
          e);
    } catch (RuntimeException e) {
      throw CatalogSettings.failure(
          "cannot open the table " + name + " in the catalog " + settings, e);
    }
  }

  @Override
  public Catalog.TableBuilder create(Schema schema) throws IOException {
    Catalog catalog = connect(true);
    if (catalog instanceof SupportsNamespaces namespaces
        && !namespaces.namespaceExists(name.namespace())) {
      namespaces.createNamespace(name.namespace());
    }
    return catalog.buildTable(name, schema);
  }

  private Catalog connect(boolean create) throws IOException {
    if (connected == null) {
      connected = settings.open(create);
    }
    return connected;
  }

  @Override
  public void close() throws IOException {
    if (connected instanceof Closeable closeable) {
      closeable.close();
    }
  }
}
