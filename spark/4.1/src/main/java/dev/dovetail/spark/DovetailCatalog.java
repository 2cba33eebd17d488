package dev.dovetail.spark;

import dev.dovetail.spark.internal.RewriteProcedure;
import dev.dovetail.spark.internal.SupportedVersions;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.spark.SparkCatalog;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.procedures.UnboundProcedure;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** Iceberg's {@link SparkCatalog}, in which Dovetail runs {@code system.rewrite_data_files}. */
public class DovetailCatalog extends SparkCatalog {
  @Override
  protected Catalog buildIcebergCatalog(String name, CaseInsensitiveStringMap options) {
    SupportedVersions.require();
    return super.buildIcebergCatalog(name, options);
  }

  @Override
  public UnboundProcedure loadProcedure(Identifier name) {
    return RewriteProcedure.inPlaceOf(super.loadProcedure(name), name, this);
  }
}
