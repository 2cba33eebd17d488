/** The {@code dovetail bench} command: runs the suites' cells and writes the results. */
@NullMarked
package dev.dovetail.bench;

import org.jspecify.annotations.NullMarked;
