/**
 * Generates TPC-DS store_sales as Parquet folders and Iceberg tables, with Iceberg's own writer.
 */
@NullMarked
package dev.dovetail.tpcds;

import org.jspecify.annotations.NullMarked;
