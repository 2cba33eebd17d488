/** A table as it stands: its branches, scans, properties and the signs of other writers. */
@NullMarked
package dev.dovetail.iceberg.internal.table;

import org.jspecify.annotations.NullMarked;
