/** Parquet's codecs on their libraries. Each is loaded when first used, and keeps its contexts. */
@NullMarked
package dev.dovetail.format.internal.codec;

import org.jspecify.annotations.NullMarked;
