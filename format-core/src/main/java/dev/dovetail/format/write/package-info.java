/** The one chunk writer that all tiers share, and the assembler that places chunks in a file. */
@NullMarked
package dev.dovetail.format.write;

import org.jspecify.annotations.NullMarked;
