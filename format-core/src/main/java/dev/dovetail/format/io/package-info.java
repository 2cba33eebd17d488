/** Stores and the locations in them, positional byte sources and sinks, and the local disk. */
@NullMarked
package dev.dovetail.format.io;

import org.jspecify.annotations.NullMarked;
