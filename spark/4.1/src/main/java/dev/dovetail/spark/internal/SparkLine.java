package dev.dovetail.spark.internal;

import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.SparkExpressionConverter;

/** What the common code needs to know of Spark 4.1. */
final class SparkLine {
  static final String NAME = "4.1";
  static final boolean STOCK_HAS_HILBERT = true;

  private SparkLine() {}

  static void recache(SparkSession spark, LogicalPlan plan) {
    var session = (org.apache.spark.sql.classic.SparkSession) spark;
    session.sharedState().cacheManager().recacheByPlan(session, plan);
  }

  static Expression resolve(SparkSession spark, String table, String predicate)
      throws AnalysisException {
    return SparkExpressionConverter.collectResolvedSparkExpression(
        (org.apache.spark.sql.classic.SparkSession) spark, table, predicate);
  }
}
