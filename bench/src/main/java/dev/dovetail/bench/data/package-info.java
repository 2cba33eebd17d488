/**
 * Generated inputs: the same rows on every run, written by Iceberg's writer and kept in a cache.
 */
@NullMarked
package dev.dovetail.bench.data;

import org.jspecify.annotations.NullMarked;
