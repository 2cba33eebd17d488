/** Turns a piece of any kind into the levels and values of its output column. */
@NullMarked
package dev.dovetail.format.decode;

import org.jspecify.annotations.NullMarked;
