/** Opening a table's files as Parquet, by way of Iceberg's own readers where needed. */
@NullMarked
package dev.dovetail.iceberg.internal.read;

import org.jspecify.annotations.NullMarked;
