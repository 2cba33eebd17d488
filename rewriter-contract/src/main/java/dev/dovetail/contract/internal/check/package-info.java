/** Holds a file's metadata against its pages and values, on parquet-java's classes alone. */
@NullMarked
package dev.dovetail.contract.internal.check;

import org.jspecify.annotations.NullMarked;
