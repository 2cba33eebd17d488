/** The steps between Iceberg's scan tasks and its commit: admission, I/O and manifest entries. */
@NullMarked
package dev.dovetail.iceberg.internal;

import org.jspecify.annotations.NullMarked;
