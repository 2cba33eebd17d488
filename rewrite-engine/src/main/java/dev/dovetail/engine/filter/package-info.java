/** SQL predicates as users type them, parsed into a tree that knows no table format. */
@NullMarked
package dev.dovetail.engine.filter;

import org.jspecify.annotations.NullMarked;
