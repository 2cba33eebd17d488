/** A table's row order, and the choice of the files that a sort should rewrite. */
@NullMarked
package dev.dovetail.iceberg.internal.sort;

import org.jspecify.annotations.NullMarked;
