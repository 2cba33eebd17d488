/** The dovetail command: arguments in; text, JSON, progress and an exit status out. */
@NullMarked
package dev.dovetail.cli;

import org.jspecify.annotations.NullMarked;
