package dev.dovetail.iceberg.internal.table;

import org.apache.iceberg.BaseMetadataTable;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableOperations;

/** Tells a table from the views of its metadata, which share its interface. */
public final class WritableTables {
  private WritableTables() {}

  public static TableOperations operations(Table table) {
    if (!(table instanceof HasTableOperations stored)
        || table instanceof BaseMetadataTable
        || stored.operations() instanceof StaticTableOperations) {
      throw new IllegalArgumentException(
          table.name() + " is a read-only view of a table's metadata; name the table itself");
    }
    return stored.operations();
  }
}
