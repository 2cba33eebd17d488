/** Iceberg's Spark catalogs, with a {@code rewrite_data_files} that runs Dovetail. */
@NullMarked
package dev.dovetail.spark;

import org.jspecify.annotations.NullMarked;
