/** Rows as levels and raw values, and their random generation. */
@NullMarked
package dev.dovetail.contract.internal.data;

import org.jspecify.annotations.NullMarked;
