/** Frees a table's storage for good: old snapshots, and files that no snapshot refers to. */
@NullMarked
package dev.dovetail.iceberg.cleanup;

import org.jspecify.annotations.NullMarked;
