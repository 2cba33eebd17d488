/** Compacts plain Parquet files and Hive-style folders into a new folder. */
@NullMarked
package dev.dovetail.engine.folder;

import org.jspecify.annotations.NullMarked;
