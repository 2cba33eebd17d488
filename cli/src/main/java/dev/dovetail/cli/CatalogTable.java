package dev.dovetail.cli;

import dev.dovetail.catalog.StoreFailures;
import dev.dovetail.iceberg.PathTables;
import java.io.IOException;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchTableException;

/** A table that a catalog knows by name. */
record CatalogTable(TableIdentifier name, CatalogConnection connection) implements TableAddress {
  static TableIdentifier parseName(String name) {
    List<String> parts = List.of(name.split("\\.", -1));
    if (parts.size() < 2 || parts.contains("")) {
      throw new IllegalArgumentException(
          "--table '"
              + name
              + "' is neither a name such as db.events nor a path; a folder needs a /, as in ./"
              + name);
    }
    return TableIdentifier.parse(name);
  }

  @Override
  public String table() {
    return name.toString();
  }

  @Override
  public String catalog() {
    return connection.toString();
  }

  @Override
  public Table load() throws IOException {
    Table table = read();
    PathTables.requireSafeCommits(table);
    return table;
  }

  @Override
  public Table read() throws IOException {
    try {
      return connection.catalog().loadTable(name);
    } catch (NoSuchTableException e) {
      throw new IOException(
          "there is no table "
              + name
              + " in the catalog "
              + connection
              + "; check its name, and that --catalog is the one that it was created under",
          e);
    } catch (RuntimeException e) {
      throw new IOException(
          "cannot open the table "
              + name
              + " in the catalog "
              + connection
              + ": "
              + StoreFailures.reason(e),
          e);
    }
  }

  @Override
  public Catalog.TableBuilder create(Schema schema) throws IOException {
    Catalog catalog = connection.catalogForNewTable();
    if (catalog instanceof SupportsNamespaces namespaces
        && !namespaces.namespaceExists(name.namespace())) {
      namespaces.createNamespace(name.namespace());
    }
    return catalog.buildTable(name, schema);
  }

  @Override
  public void close() throws IOException {
    connection.close();
  }
}
