package dev.dovetail.spark.internal;

import java.util.Objects;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.spark.Spark3Util;
import org.apache.iceberg.spark.source.SparkTable;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.execution.datasources.SparkExpressionConverter;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import scala.Option;

/** The table that a call names, as its Spark session sees it. */
record CalledTable(SparkSession spark, TableCatalog catalog, Identifier name, SparkTable loaded) {
  static CalledTable resolve(SparkSession spark, TableCatalog catalog, String text) {
    Spark3Util.CatalogAndIdentifier found =
        Spark3Util.catalogAndIdentifier("the argument 'table'", spark, text, catalog);
    if (!found.catalog().equals(catalog)) {
      throw new IllegalArgumentException(
          "%s is in the catalog '%s', so call that catalog's procedure, not that of '%s'"
              .formatted(text, found.catalog().name(), catalog.name()));
    }
    try {
      if (catalog.loadTable(found.identifier()) instanceof SparkTable loaded) {
        return new CalledTable(spark, catalog, found.identifier(), loaded);
      }
    } catch (NoSuchTableException e) {
      throw new IllegalArgumentException(
          "the catalog '" + catalog.name() + "' has no table " + found.identifier(), e);
    }
    throw new IllegalArgumentException(text + " is not an Iceberg table");
  }

  /** The branch that the table's name ends in, as in {@code db.t.branch_audit}, or main. */
  String branch() {
    return Objects.requireNonNullElse(loaded.branch(), SnapshotRef.MAIN_BRANCH);
  }

  /**
   * Spark resolves the text, so its functions, casts and time zone mean what they do in a query.
   */
  Expression filter(String where) {
    try {
      return SparkExpressionConverter.convertToIcebergExpression(
          SparkLine.resolve(spark, Spark3Util.quotedFullIdentifier(catalog.name(), name), where));
    } catch (AnalysisException e) {
      throw new IllegalArgumentException(
          "the argument 'where' is no filter on " + name + ": " + e.getSimpleMessage(), e);
    }
  }

  /** Lets what {@code CACHE TABLE} holds follow the new snapshot. */
  void recache() {
    SparkLine.recache(
        spark, DataSourceV2Relation.create(loaded, Option.apply(catalog), Option.apply(name)));
  }
}
