/** The {@code dovetail.*} properties in which a table says how it is to be kept. */
@NullMarked
package dev.dovetail.iceberg.policy;

import org.jspecify.annotations.NullMarked;
