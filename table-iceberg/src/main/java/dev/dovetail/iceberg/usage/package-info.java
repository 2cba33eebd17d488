/** What the scan log says about a table's columns, and what to do about it. */
@NullMarked
package dev.dovetail.iceberg.usage;

import org.jspecify.annotations.NullMarked;
