/** Row orders: keys, ranks, curves and the radix sort. It reads no file and writes none. */
@NullMarked
package dev.dovetail.sort;

import org.jspecify.annotations.NullMarked;
