package dev.dovetail.spark;

import dev.dovetail.spark.internal.RewriteProcedure;
import dev.dovetail.spark.internal.SupportedVersions;
import org.apache.iceberg.spark.SparkSessionCatalog;
import org.apache.spark.sql.catalyst.analysis.NoSuchProcedureException;
import org.apache.spark.sql.connector.catalog.FunctionCatalog;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.SupportsNamespaces;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.ViewCatalog;
import org.apache.spark.sql.connector.iceberg.catalog.Procedure;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * Iceberg's {@link SparkSessionCatalog}, in which Dovetail runs {@code system.rewrite_data_files}.
 *
 * @param <T> the class of Spark's built-in catalog
 */
public class DovetailSessionCatalog<
        T extends TableCatalog & FunctionCatalog & SupportsNamespaces & ViewCatalog>
    extends SparkSessionCatalog<T> {
  @Override
  protected TableCatalog buildSparkCatalog(String name, CaseInsensitiveStringMap options) {
    SupportedVersions.require();
    return super.buildSparkCatalog(name, options);
  }

  @Override
  public Procedure loadProcedure(Identifier name) throws NoSuchProcedureException {
    return RewriteProcedure.inPlaceOf(super.loadProcedure(name), name, this);
  }
}
