/**
 * Rewrites groups of Parquet files on any store: row-group cuts, tier choice, threads and memory.
 */
@NullMarked
package dev.dovetail.engine;

import org.jspecify.annotations.NullMarked;
