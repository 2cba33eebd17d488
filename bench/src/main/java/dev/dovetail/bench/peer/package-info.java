/** The programs that are timed on whole jobs, and the interface through which others join them. */
@NullMarked
package dev.dovetail.bench.peer;

import org.jspecify.annotations.NullMarked;
