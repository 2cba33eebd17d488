/** Finds catalogs as pyiceberg does, and opens them and their stores through Iceberg's loader. */
@NullMarked
package dev.dovetail.catalog;

import org.jspecify.annotations.NullMarked;
