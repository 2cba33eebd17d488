/** The test that every rewriter inherits: random files in, the same values out. */
@NullMarked
package dev.dovetail.contract;

import org.jspecify.annotations.NullMarked;
