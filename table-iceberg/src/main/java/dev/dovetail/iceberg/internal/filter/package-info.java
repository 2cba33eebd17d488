/** SQL predicates as Iceberg expressions, and the rows of a file that match them. */
@NullMarked
package dev.dovetail.iceberg.internal.filter;

import org.jspecify.annotations.NullMarked;
