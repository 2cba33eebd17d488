/** Compacts Iceberg tables: Iceberg plans and commits, and the engine rewrites the files. */
@NullMarked
package dev.dovetail.iceberg;

import org.jspecify.annotations.NullMarked;
