package dev.dovetail.spark.internal;

import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.iceberg.catalog.Procedure;
import org.apache.spark.sql.connector.iceberg.catalog.ProcedureParameter;
import org.apache.spark.sql.types.StructType;

/**
 * {@code rewrite_data_files} as Iceberg's extensions call it. The parameters are the stock ones.
 */
public final class RewriteProcedure implements Procedure {
  private final Procedure stock;
  private final TableCatalog catalog;
  private final SparkSession spark = SparkSession.active();

  private RewriteProcedure(Procedure stock, TableCatalog catalog) {
    this.stock = stock;
    this.catalog = catalog;
  }

  /** Any other procedure is returned as it is. */
  public static Procedure inPlaceOf(Procedure stock, Identifier name, TableCatalog catalog) {
    return RewriteCall.takes(name) ? new RewriteProcedure(stock, catalog) : stock;
  }

  @Override
  public String description() {
    return RewriteCall.DESCRIPTION;
  }

  @Override
  public ProcedureParameter[] parameters() {
    return stock.parameters();
  }

  @Override
  public StructType outputType() {
    return Counts.COLUMNS;
  }

  @Override
  public InternalRow[] call(InternalRow row) {
    List<String> names = Stream.of(parameters()).map(ProcedureParameter::name).toList();
    return new InternalRow[] {
      RewriteCall.run(spark, catalog, RewriteArguments.of(names, row)).row()
    };
  }
}
