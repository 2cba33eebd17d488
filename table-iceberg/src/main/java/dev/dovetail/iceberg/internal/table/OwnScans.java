package dev.dovetail.iceberg.internal.table;

import dev.dovetail.scans.ScanReporter;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableScan;

/** Scans that say in their reports that they are upkeep, and so do not count as column usage. */
public final class OwnScans {
  private OwnScans() {}

  public static TableScan of(Table table) {
    return mark(table.newScan());
  }

  public static TableScan mark(TableScan scan) {
    return scan.option(ScanReporter.UPKEEP_OPTION, "true");
  }

  /** For those of Iceberg's classes that start a scan themselves. */
  public static Table table(Table table) {
    return TableOverride.of(table, "newScan", () -> of(table));
  }
}
