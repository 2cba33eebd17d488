/** Choosing and grouping the files to rewrite, and the form that the new ones are to have. */
@NullMarked
package dev.dovetail.iceberg.internal.plan;

import org.jspecify.annotations.NullMarked;
