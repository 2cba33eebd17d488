package dev.dovetail.cli;

import dev.dovetail.iceberg.PathTables;
import java.io.IOException;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.exceptions.NoSuchTableException;

/** A path-based (Hadoop) table. */
record PathTable(String location) implements TableAddress {
  @Override
  public String table() {
    return PathTables.absolute(location);
  }

  @Override
  public String catalog() {
    return "none (a path-based table)";
  }

  @Override
  public Table load() throws IOException {
    try {
      return PathTables.load(location);
    } catch (NoSuchTableException e) {
      throw new IOException(
          table()
              + " holds no path-based table; if a catalog manages the table, give its name and --catalog-property",
          e);
    } catch (RuntimeException e) {
      throw new IOException("cannot open the table " + table() + ": " + e.getMessage(), e);
    }
  }

  @Override
  public Catalog.TableBuilder create(Schema schema) {
    return PathTables.builder(location, schema);
  }
}
