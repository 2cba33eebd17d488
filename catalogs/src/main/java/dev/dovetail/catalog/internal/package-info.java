/** pyiceberg's configuration, and its translation into what Iceberg's Java classes take. */
@NullMarked
package dev.dovetail.catalog.internal;

import org.jspecify.annotations.NullMarked;
