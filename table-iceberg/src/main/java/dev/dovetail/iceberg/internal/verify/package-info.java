/** Comparing a table's rows through Iceberg's own readers, with none of the rewrite's code. */
@NullMarked
package dev.dovetail.iceberg.internal.verify;

import org.jspecify.annotations.NullMarked;
