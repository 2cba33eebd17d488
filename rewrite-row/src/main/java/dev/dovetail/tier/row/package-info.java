/**
 * The row tier: one column at a time is decoded into primitive arrays, changed and encoded again.
 */
@NullMarked
package dev.dovetail.tier.row;

import org.jspecify.annotations.NullMarked;
