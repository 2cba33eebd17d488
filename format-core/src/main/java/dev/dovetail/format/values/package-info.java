/** Decoded levels and values of one column, on reusable primitive arrays. */
@NullMarked
package dev.dovetail.format.values;

import org.jspecify.annotations.NullMarked;
