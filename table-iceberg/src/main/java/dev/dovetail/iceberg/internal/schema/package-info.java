/** Finding a table's columns in its files, by field id or name mapping, as its readers do. */
@NullMarked
package dev.dovetail.iceberg.internal.schema;

import org.jspecify.annotations.NullMarked;
