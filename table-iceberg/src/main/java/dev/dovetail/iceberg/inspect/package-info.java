/** Where a table's bytes are, what is wrong with its layout, and the compaction that mends it. */
@NullMarked
package dev.dovetail.iceberg.inspect;

import org.jspecify.annotations.NullMarked;
