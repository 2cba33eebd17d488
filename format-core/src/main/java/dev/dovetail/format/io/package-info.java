/** Positional byte sources and sinks, the files that give them, and the local disk's version. */
@NullMarked
package dev.dovetail.format.io;

import org.jspecify.annotations.NullMarked;
