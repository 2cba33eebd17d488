/**
 * The only package that sees Thrift. What recurs for each chunk or page goes straight between bytes
 * and our model: through the generated classes, it took over half of a merge's JIT compilation. The
 * rest uses them. Structures are built field by field, so nothing stale survives.
 */
@NullMarked
package dev.dovetail.format.internal.thrift;

import org.jspecify.annotations.NullMarked;
