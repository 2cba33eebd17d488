/** Parquet's encodings, in bulk. Arrays that are read must have {@code ByteBuilder}'s slack. */
@NullMarked
package dev.dovetail.format.internal.encoding;

import org.jspecify.annotations.NullMarked;
