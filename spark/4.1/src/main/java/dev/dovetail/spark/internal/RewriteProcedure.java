package dev.dovetail.spark.internal;

import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.procedures.BoundProcedure;
import org.apache.spark.sql.connector.catalog.procedures.ProcedureParameter;
import org.apache.spark.sql.connector.catalog.procedures.UnboundProcedure;
import org.apache.spark.sql.connector.read.LocalScan;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.types.StructType;

/** {@code rewrite_data_files} as Spark 4.1 calls it. The parameters are the stock procedure's. */
public final class RewriteProcedure implements UnboundProcedure {
  private final UnboundProcedure stock;
  private final TableCatalog catalog;
  private final SparkSession spark = SparkSession.active();

  private RewriteProcedure(UnboundProcedure stock, TableCatalog catalog) {
    this.stock = stock;
    this.catalog = catalog;
  }

  /** Any other procedure is returned as it is. */
  public static UnboundProcedure inPlaceOf(
      UnboundProcedure stock, Identifier name, TableCatalog catalog) {
    return RewriteCall.takes(name) ? new RewriteProcedure(stock, catalog) : stock;
  }

  @Override
  public String name() {
    return stock.name();
  }

  @Override
  public String description() {
    return RewriteCall.DESCRIPTION;
  }

  @Override
  public BoundProcedure bind(StructType arguments) {
    return new Bound(stock.bind(arguments).parameters());
  }

  private final class Bound implements BoundProcedure {
    private final ProcedureParameter[] parameters;

    Bound(ProcedureParameter[] parameters) {
      this.parameters = parameters;
    }

    @Override
    public String name() {
      return stock.name();
    }

    @Override
    public String description() {
      return RewriteCall.DESCRIPTION;
    }

    @Override
    public ProcedureParameter[] parameters() {
      return parameters;
    }

    @Override
    public boolean isDeterministic() {
      return false;
    }

    @Override
    public Iterator<Scan> call(InternalRow row) {
      List<String> names = Stream.of(parameters).map(ProcedureParameter::name).toList();
      Counts counts = RewriteCall.run(spark, catalog, RewriteArguments.of(names, row));
      return List.<Scan>of(new Answer(counts)).iterator();
    }
  }

  private record Answer(Counts counts) implements LocalScan {
    @Override
    public StructType readSchema() {
      return Counts.COLUMNS;
    }

    @Override
    public InternalRow[] rows() {
      return new InternalRow[] {counts.row()};
    }
  }
}
