package dev.dovetail.spark.internal;

import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.SparkExpressionConverter;

/** What the common code needs to know of Spark 3.5. */
final class SparkLine {
  static final String NAME = "3.5";
  static final boolean STOCK_HAS_HILBERT = false;

  private SparkLine() {}

  static void recache(SparkSession spark, LogicalPlan plan) {
    spark.sharedState().cacheManager().recacheByPlan(spark, plan);
  }

  static Expression resolve(SparkSession spark, String table, String predicate)
      throws AnalysisException {
    return SparkExpressionConverter.collectResolvedSparkExpression(spark, table, predicate);
  }
}
