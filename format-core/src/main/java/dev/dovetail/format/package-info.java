/** Dovetail's version, and the errors that reading a Parquet file can end in. */
@NullMarked
package dev.dovetail.format;

import org.jspecify.annotations.NullMarked;
