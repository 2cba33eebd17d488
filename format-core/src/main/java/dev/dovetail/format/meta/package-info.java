/** The metadata of a Parquet file as plain values: footer, page headers and page indexes. */
@NullMarked
package dev.dovetail.format.meta;

import org.jspecify.annotations.NullMarked;
