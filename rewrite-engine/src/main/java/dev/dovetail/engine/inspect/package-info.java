/** Where the bytes of Parquet files are and what is wrong with their layout, going by footers. */
@NullMarked
package dev.dovetail.engine.inspect;

import org.jspecify.annotations.NullMarked;
