package dev.dovetail.product;

import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;

/** An engine that plans one scan, and exits without closing its catalog. */
final class OneQuery {
  private OneQuery() {}

  public static void main(String[] warehouseAndTable) throws IOException {
    Map<String, String> properties =
        Map.of(
            "type", "hadoop",
            "warehouse", warehouseAndTable[0],
            "metrics-reporter-impl", "dev.dovetail.scans.ScanReporter");
    Catalog catalog = CatalogUtil.buildIcebergCatalog("engine", properties, new Configuration());
    catalog
        .loadTable(TableIdentifier.parse(warehouseAndTable[1]))
        .newScan()
        .select("name")
        .planFiles()
        .close();
    System.exit(0);
  }
}
