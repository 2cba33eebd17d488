/** Parquet schemas, with harmless differences of spelling taken out, and the order of values. */
@NullMarked
package dev.dovetail.format.schema;

import org.jspecify.annotations.NullMarked;
